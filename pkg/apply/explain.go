package apply

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

const maxMessage = 1000 // characters

// reportFailure turns a failed request into problems in the user's terms. All
// text from the server passes through here or reportWarnings, and is redacted.
func (r *run) reportFailure(c *Change, err error) {
	if problem, ok := r.generalProblem(err); ok {
		if problem.Message != "" {
			c.report(problem)
		}
		return
	}
	switch moved, isMoved := errors.AsType[movedError](err); {
	case isMoved:
		c.fail(codeChanged, moved.message, moved.hint)
	case kube.IsNamespaceMissing(err):
		c.fail(codeRejected, fmt.Sprintf("its namespace %q does not exist", c.Ref.Namespace), "add the Namespace to the input, or create it first")
	case kube.HasMoved(err, c.target):
		c.fail(codeChanged, "it keeps changing while kapply works on it", "run again")
	default:
		r.reportCauses(c, err)
	}
}

// generalProblem explains the failures that an object's content has no part in.
// The problem is empty for one that needs no report.
func (r *run) generalProblem(err error) (Problem, bool) {
	problem := Problem{Severity: Error, Code: codeUnavailable, Message: err.Error()}
	_, unreachable := errors.AsType[*kube.UnreachableError](err)
	_, unavailable := errors.AsType[*kube.UnavailableError](err)
	switch right := kube.MissingRight(err); {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded) && !unreachable:
		r.fatalErr.Store(&err) // normally the run's own context has ended, and says so too
		return Problem{}, true
	case kube.StatusCode(err) == http.StatusUnauthorized:
		err = errors.New("the cluster does not accept your credentials; log in again, or check --context and --token")
		problem.Code, problem.Message = codeForbidden, err.Error()
		r.fatalErr.Store(&err)
	case unreachable:
		r.fatalErr.Store(&err)
	case unavailable:
		problem.Hint = "`kubectl get apiservices` shows why"
	case right != "":
		problem.Code, problem.Message, problem.Hint = codeForbidden, "you may not "+right, "ask for that right, or use an account that has it"
	default:
		return Problem{}, false
	}
	return problem, true
}

// reportError is reportFailure for a request that is about no one change.
func (r *run) reportError(doing string, err error) {
	problem, ok := r.generalProblem(err)
	if kube.IsNamespaceMissing(err) {
		problem = Problem{Severity: Error, Code: codeRejected, Message: "that namespace does not exist", Hint: "add the Namespace to the input, or create it first"}
	} else if !ok {
		problem = Problem{Severity: Error, Code: codeRejected, Message: text.Cut(kube.Causes(err, true)[0].Message, maxMessage)}
	}
	if problem.Message != "" {
		problem.Message = doing + ": " + problem.Message
		r.report(problem)
	}
}

func (r *run) reportCauses(c *Change, err error) {
	written, redactor := c.asWritten(), c.redactor()
	causes := kube.Causes(err, c.id().Type() == object.Secret)
	for _, cause := range causes {
		cause.Message = text.Cut(redactor.Redact(cause.Message), maxMessage)
		route := fieldpath.Locate(written, cause.Field)
		p := Problem{
			Severity: Error, Code: codeRejected, Position: c.source.PositionOf(route...),
			Field: cause.Field, Message: strings.TrimPrefix(cause.Field+": "+cause.Message, ": "), Hint: r.hintFor(err, cause),
		}
		switch {
		case cause.Unknown:
			p.Code, p.Message, p.Hint = codeUnknownField, fmt.Sprintf("unknown field %q", cause.Field), c.spellingHint(p)
		case cause.Immutable && c.live.exists():
			p = r.immutableProblem(c, cause, onlyImmutable(causes))
		}
		c.report(p)
	}
	if slices.ContainsFunc(causes, func(cause kube.Cause) bool { return cause.Unknown }) {
		c.dropFindings(func(p Problem) bool { return p.Code == codeUnknownField }) // the server has confirmed the suspicion
	}
}

// spellingHint takes over the planner's guess at a misspelt field.
func (c *Change) spellingHint(unknown Problem) string {
	for _, p := range c.findings {
		if p.Code == codeUnknownField && p.Position == unknown.Position {
			return p.Hint
		}
	}
	return "check its spelling and its indentation"
}

func (r *run) hintFor(err error, cause kube.Cause) string {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(cause.Message, part) })
	}
	switch {
	case has("must be of type string", "expected string"):
		return "quote it: YAML reads it as another type"
	case has("request is too large", "ResourceExhausted"), kube.StatusCode(err) == http.StatusRequestEntityTooLarge:
		return "the cluster cannot store an object this large; make it smaller"
	case has("{{"):
		return "this looks like a template that was not rendered"
	case r.executed.Load(), r.options.SkipPreflight:
		return ""
	case has("already allocated", "failed calling webhook", "exceeded quota", "does not support dry run"), kube.StatusCode(err) == http.StatusForbidden:
		return "this depends on the cluster's state; if this run's other writes would clear it, pass --preflight=false"
	}
	return ""
}

func (r *run) reportWarnings(c *Change, warnings []string) {
	severity := Warning
	if r.options.WarningsAsErrors {
		severity = Error
	}
	for _, warning := range warnings {
		c.report(Problem{Severity: severity, Code: codeServerWarning, Message: text.Cut(c.redactor().Redact(warning), maxMessage)})
	}
}

func (c *Change) redactor() object.Redactor {
	if c.id().Type() != object.Secret {
		return object.Redactor{}
	}
	return object.NewRedactor(c.asWritten(), c.before())
}
