package split

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Object is one Kubernetes object. Those from [Document.Parse] have an
// apiVersion and a kind. A program may also build one from JSON of its own.
type Object struct {
	Position
	JSON []byte // compact, with sorted keys

	// lines has a varint for each value in JSON, in order: the distance from the
	// line of the value before. At a byte a value, the source text can be freed.
	lines []byte
}

// PositionOf returns where a field is written. The path holds map keys and
// decimal list indexes. For a field that is absent it returns the position of
// the nearest enclosing one.
func (o Object) PositionOf(path ...string) Position {
	w := lineWalker{decoder: jsontext.NewDecoder(bytes.NewBuffer(o.JSON)), lines: o.lines, line: o.Line}
	found := o.Position
	kind := w.enter()
	for _, step := range path {
		if !w.seek(kind, step) {
			break
		}
		kind = w.enter()
		found.Line = w.line
	}
	return found
}

// lineWalker reads an object's JSON and its line table in step.
type lineWalker struct {
	decoder *jsontext.Decoder
	lines   []byte
	line    int
}

// enter reads the first token of a value.
func (w *lineWalker) enter() jsontext.Kind {
	delta, n := binary.Varint(w.lines)
	w.lines, w.line = w.lines[max(n, 0):], w.line+int(delta)
	return w.token().Kind()
}

// token returns the zero token for broken JSON, which ends every walk.
func (w *lineWalker) token() jsontext.Token {
	token, _ := w.decoder.ReadToken()
	return token
}

// seek stops before the child named step of the map or list just entered. If
// there is none, it stops after the map or list.
func (w *lineWalker) seek(container jsontext.Kind, step string) bool {
	if container != '{' && container != '[' {
		return false
	}
	for i := 0; ; i++ {
		if next := w.decoder.PeekKind(); next == '}' || next == ']' || next == 0 {
			w.token()
			return false
		}
		var name string
		if container == '{' {
			name = w.token().String()
		} else {
			name = strconv.Itoa(i)
		}
		if name == step {
			return true
		}
		const noKey = "\xff" // not UTF-8, so it matches nothing
		w.seek(w.enter(), noKey)
	}
}
