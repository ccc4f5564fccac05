package split

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\uFEFF"

// plainText returns r as UTF-8 with LF line endings. Bytes without a byte order
// mark pass as they are, so that an invalid one is reported with its line.
func plainText(r io.Reader) io.Reader {
	return &newlineReader{in: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
}

// newlineReader turns CRLF and CR into LF.
type newlineReader struct {
	in      io.Reader
	afterCR bool
}

func (r *newlineReader) Read(p []byte) (int, error) {
	n, err := r.in.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			out = append(out, '\n')
		case b != '\n' || !r.afterCR:
			out = append(out, b)
		}
		r.afterCR = b == '\r'
	}
	return len(out), err
}
