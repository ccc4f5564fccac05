package split

import (
	"github.com/go-json-experiment/json/jsontext"
)

// Index has the line of every field of one object. [Object.PositionOf] reads the
// object anew for each field, so an Index is the way to report on many.
type Index struct {
	position Position
	children map[indexStep]indexEntry
}

// indexStep leads from the map or list with this number to one of its values.
type indexStep struct {
	parent int
	name   string
}

type indexEntry struct{ number, line int }

// Index reads the object once, and returns the lines of its fields.
func (o Object) Index() Index {
	index := Index{o.Position, map[indexStep]indexEntry{}}
	w := o.walker()
	index.addChildren(w, w.enter(), 0)
	return index
}

func (x Index) addChildren(w *lineWalker, container jsontext.Kind, parent int) {
	for i := 0; w.hasChild(container); i++ {
		name := w.childName(container, i)
		kind, number := w.enter(), len(x.children)+1
		x.children[indexStep{parent, name}] = indexEntry{number, w.line}
		x.addChildren(w, kind, number)
	}
}

// PositionOf returns what [Object.PositionOf] does.
func (x Index) PositionOf(path ...string) Position {
	found, parent := x.position, 0
	for _, name := range path {
		child, ok := x.children[indexStep{parent, name}]
		if !ok {
			break
		}
		found.Line, parent = child.line, child.number
	}
	return found
}
