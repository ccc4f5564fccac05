package apply

import (
	"github.com/kapply/kapply/pkg/split"
)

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
