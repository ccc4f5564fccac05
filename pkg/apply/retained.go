package apply

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// retained is JSON that a change keeps beside its manifest. The zero value is none.
//
// A live object is mostly its manifest, twice over if it has last-applied. So when
// a plan has many, each is compressed with the manifest as the dictionary, which
// leaves little more than the values that change.
type retained struct {
	data       []byte
	size       int
	compressed bool
}

func retain(data []byte) retained { return retained{data: data, size: len(data)} }

func (k retained) exists() bool { return k.data != nil }

// json takes the manifest that it was compressed with, if it was.
func (k retained) json(manifest []byte) []byte {
	if !k.compressed {
		return k.data
	}
	// This process made the bytes, so neither call can fail.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderDictRaw(1, manifest))
	defer decoder.Close()
	data, _ := decoder.DecodeAll(k.data, make([]byte, 0, k.size))
	return data
}

// compressor leaves a small plan alone, for which it would only cost time.
type compressor struct {
	total   atomic.Int64
	mutex   sync.Mutex
	encoder *zstd.Encoder // one, since its tables take megabytes
	buffer  bytes.Buffer
}

func (z *compressor) shrink(k *retained, manifest []byte) {
	const smallPlan, tiny = 4 << 20, 512
	if k.compressed || k.size < tiny || manifest == nil || z.total.Add(int64(k.size)) < smallPlan {
		return
	}
	z.mutex.Lock()
	defer z.mutex.Unlock()
	var err error
	if z.encoder == nil {
		z.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
	}
	z.buffer.Reset()
	if err != nil || z.encoder.ResetWithOptions(&z.buffer, zstd.WithEncoderDictRaw(1, manifest)) != nil {
		return
	}
	if _, err := z.encoder.Write(k.data); err == nil && z.encoder.Close() == nil {
		k.data, k.compressed = bytes.Clone(z.buffer.Bytes()), true
	}
}

func (c *Change) liveJSON() []byte { return c.live.json(c.manifest.JSON) }
