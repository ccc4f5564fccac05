package apply

import (
	"slices"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/pkg/split"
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

// Severity says what a problem does to a run.
type Severity string

// The severities.
const (
	Warning Severity = "warning"
	Refusal Severity = "refusal" // a guard, which an option lifts
	Error   Severity = "error"
)

// Problem is an error, a refusal or a warning. It holds no value of a Secret.
// Its text may hold control characters from a manifest or a server.
type Problem struct {
	Severity Severity
	Code     string         // its kind, for programs; docs/json.md lists them
	Position split.Position // zero if it has no place in the input
	Object   Ref            // zero if it is about no object
	Field    string         // may be empty
	Message  string
	Hint     string   // what to do; may be empty
	Flags    []string // the arguments of the kapply command that get past it
}

// The codes of problems, beside those of package plan.
const (
	codeInvalid       = "invalid"
	codeDuplicate     = "duplicate"
	codeUnknownField  = "unknown-field"
	codeUnknownKind   = "unknown-kind"
	codeUnavailable   = "unavailable"
	codeForbidden     = "forbidden"
	codeRejected      = "rejected"
	codeImmutable     = "immutable"
	codeChanged       = "changed"
	codeServerWarning = "server-warning"
	codeUnmatched     = "unmatched"
	codeSpared        = "spared"
	codeDataLoss      = "data-loss"
	codeNotReady      = "not-ready"
)
