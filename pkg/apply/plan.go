package apply

import (
	"slices"

	"github.com/kapply/kapply/internal/object"
)

// Plan is what a run would do. It is for reading: changing it has no effect that
// can be relied on.
type Plan struct {
	// Changes has one entry for each object: those of the input in its order, then
	// those to prune.
	Changes []*Change

	problems []Problem // those of no one object
	run      *run
}

// Problems returns every problem of the run, with those of its changes.
func (p *Plan) Problems() []Problem {
	problems := slices.Clone(p.problems)
	for _, c := range p.Changes {
		problems = append(problems, c.Problems...)
	}
	return problems
}

// Err returns [ErrFailed], [ErrRefused] or nil.
func (p *Plan) Err() error { return errOf(p.Problems()) }

func errOf(problems []Problem) error {
	var err error
	for _, problem := range problems {
		switch problem.Severity {
		case Error:
			return ErrFailed
		case Refusal:
			err = ErrRefused
		}
	}
	return err
}

// Ref names an object.
type Ref struct {
	Group, Kind, Namespace, Name string
}

// String returns the name that kubectl prints: "deployment.apps/web".
func (r Ref) String() string { return object.ID(r).String() }
