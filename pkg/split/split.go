// Package split streams Kubernetes manifests out of a reader, and remembers the
// line that each object and each field came from.
//
// Reading has two steps. [Documents] cuts a stream into documents, one at a time,
// so that memory follows the largest document and not the whole stream.
// [Document.Parse] turns one document into objects. It is the costly step, and
// may run for many documents at once. The package's example shows both.
//
// # Input
//
// A stream holds YAML documents, JSON values or a mixture. It is UTF-8, or UTF-16
// that starts with a byte order mark, and has any line ending. A List or an array
// is flattened into its items.
//
// # Output
//
// An [Object] is compact JSON with a [Position]. Its values are the ones that
// kubectl would send, so yes is a boolean and 0644 is a number. Nothing is checked
// against a schema. To report on a field, ask [Object.PositionOf] for its line.
//
// # Problems
//
// Text is never dropped silently. What cannot be read is a [Problem] in
// [Content.Errors], and the documents after it are still read. What is read but
// was probably not meant, such as a key that is written twice, is one in
// [Content.Warnings]. A problem quotes no value, so it is safe in a log.
// [Documents] itself fails only if the reader does, or a document is over 64 MiB.
package split

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
)

// Position is a line in a file, counted from 1. Line 0 means the whole file.
type Position struct {
	File string
	Line int
}

// String returns "file:line".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is something wrong or surprising in the input. It never quotes a
// value, because the value may be a secret.
type Problem struct {
	Position
	Message string
	Hint    string // what to do about it; may be empty
}

// Error returns the position and the message.
func (p Problem) Error() string { return p.String() + ": " + p.Message }

// Document is the unparsed text of one YAML document or JSON value. Its
// position is that of its first line that is not blank or a comment.
type Document struct {
	Position
	text     []byte
	textLine int // the line on which text starts
	isJSON   bool
}

// Size returns the length of the document's text in bytes.
func (d Document) Size() int { return len(d.text) }

// Documents returns the documents of r in order; file names r in positions.
// It holds one document at a time and skips those that are only comments.
//
// The stream may be YAML, JSON or a mixture, with any line ending. It is UTF-8,
// unless a byte order mark says UTF-16. An error ends the sequence; it is a
// [Problem] unless reading r failed.
func Documents(file string, r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		s := newScanner(file, r)
		for {
			doc, err := s.next()
			if errors.Is(err, io.EOF) || !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

// Content is what a document holds. An error in one item of a List leaves the
// other items in Objects.
type Content struct {
	Objects  []Object
	Warnings []Problem
	Errors   []Problem

	// Parse bounds each document. A caller that keeps many bounds the sums of these.
	Values      int // the maps, lists and scalars that were converted
	AliasGrowth int // about how many bytes aliases added
}

// Parse returns the document's objects, with Lists and arrays flattened.
// Different documents may be parsed concurrently.
func (d Document) Parse() Content {
	c := converter{doc: d, pastedText: sync.OnceValue(d.pastedText)}
	roots, problem := d.nodes()
	if problem != nil {
		return Content{Errors: []Problem{*problem}}
	}
	for _, root := range roots {
		c.collect(root, typeMeta{}, 0)
	}
	return c.content
}

// problemAt reports a line of d.text, counted from 1.
func (d Document) problemAt(line int, message, hint string) *Problem {
	return &Problem{Position{d.File, d.textLine + line - 1}, message, hint}
}
