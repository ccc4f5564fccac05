package split

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// plainText returns r as UTF-8 with LF line endings.
func plainText(r io.Reader) io.Reader {
	in := bufio.NewReader(r)
	head, err := in.Peek(2)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return failedReader{err}
	case err != nil:
		r = bytes.NewReader(head)
	// Without a mark, the zero byte of a leading ASCII character gives the order.
	case string(head) == "\xFF\xFE", head[0] != 0 && head[1] == 0:
		r = &utf16Reader{in: in, order: binary.LittleEndian}
	case string(head) == "\xFE\xFF", head[0] == 0 && head[1] != 0:
		r = &utf16Reader{in: in, order: binary.BigEndian}
	default:
		r = in
	}
	return &newlineReader{in: r}
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// newlineReader turns CRLF and CR into LF. Its first error is final, which
// bufio.Reader does not promise and a terminal needs.
type newlineReader struct {
	in      io.Reader
	afterCR bool
	err     error
}

func (r *newlineReader) Read(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	var n int
	n, r.err = r.in.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, r.err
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
	return len(out), r.err
}

// utf16Reader decodes UTF-16. Where x/text would put U+FFFD for broken input,
// it puts a byte that is invalid in UTF-8, so that the line gets reported.
type utf16Reader struct {
	in    *bufio.Reader
	order binary.ByteOrder
	ready bytes.Buffer
}

func (r *utf16Reader) Read(p []byte) (int, error) {
	for r.ready.Len() == 0 || r.ready.Len() < len(p) && r.in.Buffered() >= 4 {
		if err := r.decodeRune(); err != nil {
			return 0, err
		}
	}
	return r.ready.Read(p)
}

func (r *utf16Reader) decodeRune() error {
	next, err := r.in.Peek(4)
	if len(next) == 0 || err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	used, char := min(len(next), 2), rune(-1)
	if used == 2 {
		char = rune(r.order.Uint16(next))
	}
	if utf16.IsSurrogate(char) && len(next) == 4 {
		if pair := utf16.DecodeRune(char, rune(r.order.Uint16(next[2:]))); pair != utf8.RuneError {
			used, char = 4, pair
		}
	}
	if utf8.ValidRune(char) {
		r.ready.WriteRune(char)
	} else {
		r.ready.WriteByte(0xFF)
	}
	_, err = r.in.Discard(used)
	return err
}

// checkCharacters finds the first byte that has no place in a text file.
func (d Document) checkCharacters() *Problem {
	line := 1
	for i := 0; i < len(d.text); i++ {
		b := d.text[i]
		if b >= ' ' && b < 0x7F || b == '\t' {
			continue
		}
		char, size := utf8.DecodeRune(d.text[i:])
		i += size - 1
		switch {
		case char == '\n':
			line++
		case char == utf8.RuneError && size == 1:
			return d.problemAt(line, "the text is not valid UTF-8", "save the file as UTF-8")
		case char == 0:
			return d.problemAt(line, "the text holds a NUL character", "this is a binary file, or text in UTF-32 or mixed encodings; save it as UTF-8")
		case bytes.HasPrefix(d.text, []byte("\x1f\x8b")):
			return d.problemAt(line, "this is a compressed file", "unpack it first, as in `gunzip -c FILE | kapply apply -f -`")
		case char < ' ' || !d.isJSON && forbiddenInYAML(char):
			return d.problemAt(line, fmt.Sprintf("the text holds the control character U+%04X", char),
				fmt.Sprintf(`remove it, or write it as "\u%04X" in double quotes`, char))
		}
	}
	return nil
}

func forbiddenInYAML(char rune) bool {
	return char >= 0x7F && char < 0xA0 && char != 0x85 || char == 0xFFFE || char == 0xFFFF
}
