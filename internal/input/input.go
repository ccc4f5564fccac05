// Package input reads the manifests that a command line names.
package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/work"
	"github.com/kapply/kapply/pkg/split"
)

// Sources is where manifests come from.
type Sources struct {
	Filenames  []string // files, folders, patterns, URLs or "-", perhaps joined by commas
	Recursive  bool
	Kustomize  string
	AllowEmpty bool // a folder may have no manifest
	Stdin      io.Reader
}

// Read returns everything in the sources, in order, with every problem in them.
// It cuts the documents out one by one, and parses them concurrently.
func Read(ctx context.Context, sources Sources) split.Content {
	r := &reader{Sources: sources, parsers: work.NewLimiter(4 * runtime.GOMAXPROCS(0)).Group()}
	for _, name := range sources.Filenames {
		for _, source := range splitAtCommas(name) {
			r.readSource(ctx, source)
		}
	}
	if sources.Kustomize != "" {
		r.readKustomization(ctx, sources.Kustomize)
	}
	r.parsers.Wait()

	var all split.Content
	for _, part := range r.parts {
		all.Objects = append(all.Objects, part.Objects...)
		all.Warnings = append(all.Warnings, part.Warnings...)
		all.Errors = append(all.Errors, part.Errors...)
	}
	return all
}

type reader struct {
	Sources
	parsers   *work.Group
	parts     []*split.Content // in order; a parser fills in its own
	usedStdin bool
}

func (r *reader) fail(file, message, hint string) {
	r.parts = append(r.parts, &split.Content{Errors: []split.Problem{{Position: split.Position{File: file}, Message: message, Hint: hint}}})
}

func (r *reader) warn(file, message, hint string) {
	r.parts = append(r.parts, &split.Content{Warnings: []split.Problem{{Position: split.Position{File: file}, Message: message, Hint: hint}}})
}

func (r *reader) failToRead(file string, err error) {
	if problem, ok := errors.AsType[split.Problem](err); ok {
		r.parts = append(r.parts, &split.Content{Errors: []split.Problem{problem}})
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	hint := ""
	if errors.Is(err, fs.ErrNotExist) {
		hint = "check the path; it is relative to the current folder"
	}
	r.fail(file, "cannot be read: "+err.Error(), hint)
}

// splitAtCommas does as kubectl, unless the comma is part of a file's name or
// of a URL's query.
func splitAtCommas(name string) []string {
	if _, err := os.Stat(name); err == nil || strings.Contains(name, "?") && strings.Count(name, "://") == 1 {
		return []string{name}
	}
	return strings.Split(name, ",")
}

func (r *reader) readSource(ctx context.Context, source string) {
	switch {
	case source == "":
		r.fail("-f", "the file name is empty", "check the variable that it comes from")
	case source == "-" && r.usedStdin:
		r.fail("<stdin>", "it is named twice, and can be read only once", "")
	case source == "-":
		r.usedStdin = true
		r.readStream(ctx, "<stdin>", interruptible(ctx, r.Stdin))
	case strings.HasPrefix(source, "http://"), strings.HasPrefix(source, "https://"):
		r.readURL(ctx, source)
	default:
		for _, path := range expand(source) {
			r.readPath(ctx, path)
		}
	}
}

// expand resolves a pattern that the shell has not, as kubectl does.
func expand(pattern string) []string {
	if _, err := os.Stat(pattern); errors.Is(err, fs.ErrNotExist) {
		if matches, err := filepath.Glob(pattern); err == nil && matches != nil {
			return slices.DeleteFunc(matches, func(path string) bool { // as a shell, where * does not match a leading dot
				return filepath.Base(path)[0] == '.' && filepath.Base(pattern)[0] != '.'
			})
		}
	}
	return []string{pattern}
}

func (r *reader) readStream(ctx context.Context, name string, in io.Reader) {
	counted := &io.LimitedReader{R: in, N: math.MaxInt64}
	for doc, err := range split.Documents(name, counted) {
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			r.failToRead(name, err)
			return
		}
		part := new(split.Content)
		r.parts = append(r.parts, part)
		r.parsers.Go(ctx, doc.Size(), func() { *part = doc.Parse() })
	}
	if counted.N == math.MaxInt64 && !r.AllowEmpty { // with --prune, all that it used to have would go
		r.warn(name, "it is empty", "check the command that generates it")
	}
}

// interruptible lets a signal end a read that waits for a terminal or a pipe.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	out, pipe := io.Pipe()
	stop := context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(pipe, in)
		pipe.CloseWithError(err)
	}()
	return out
}
