package explain

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/rules"
	"github.com/kapply/kapply/internal/text"
)

// rejection explains why the server would not take a change's content.
type rejection struct {
	change         *plan.Change
	options        *plan.Options
	mayBePremature bool
}

func (r rejection) explain(err error) *plan.Change {
	c := r.change
	written, redactor := c.AsWritten(), redactorFor(c)
	causes := Causes(err, c.Masker().IsNeeded(written, c.Before()))
	var problems plan.Problems
	for _, cause := range causes {
		cause.Message = text.Cut(redactor.Redact(cause.Message), MaxMessage)
		p := plan.Problem{
			Severity: plan.Error, Code: plan.CodeRejected, Field: cause.Field,
			Position: c.Source.PositionOf(fieldpath.Locate(written, cause.Field)...),
			Message:  strings.TrimPrefix(cause.Field+": "+cause.Message, ": "), Hint: r.hint(err, cause),
		}
		switch {
		case cause.Unknown:
			p.Code, p.Message, p.Hint = merge.UnknownField, fmt.Sprintf("unknown field %q", cause.Field), r.spellingHint(p)
		case cause.Immutable && c.Live.Exists():
			p = r.immutable(p, cause, allImmutable(causes))
		}
		problems = append(problems, p)
	}
	if problems.Has(merge.UnknownField) {
		c = c.WithoutSuspicions(merge.UnknownField)
	}
	return c.With(problems...)
}

// spellingHint takes over the merge's guess at a misspelt field.
func (r rejection) spellingHint(unknown plan.Problem) string {
	for _, p := range r.change.Suspicions(merge.UnknownField) {
		if p.Position == unknown.Position {
			return p.Hint
		}
	}
	return "check its spelling and its indentation"
}

func (r rejection) hint(err error, cause Cause) string {
	code := kube.StatusCode(err)
	dependsOnState := code == http.StatusForbidden || isDenial(cause.Message) ||
		containsAny(cause.Message, "already allocated", "failed calling webhook", "exceeded quota", "does not support dry run")
	switch {
	case containsAny(cause.Message, "must be of type string", "expected string"):
		return "quote it: YAML reads it as another type"
	case containsAny(cause.Message, "request is too large", "ResourceExhausted"), code == http.StatusRequestEntityTooLarge:
		return "the cluster cannot store an object this large; make it smaller"
	case containsAny(cause.Message, "{{"):
		return "this looks like a template that was not rendered"
	case dependsOnState && r.mayBePremature:
		return "this depends on the cluster's state; if this run's other writes would clear it, order them with kapply/depends-on or kapply/wave, or pass --preflight=false"
	}
	return ""
}

// IsOnlyImmutable reports whether an update failed for immutability alone.
func IsOnlyImmutable(err error) bool {
	return apierrors.IsInvalid(err) && allImmutable(Causes(err, true))
}

func allImmutable(causes []Cause) bool {
	return !slices.ContainsFunc(causes, func(cause Cause) bool { return !cause.Immutable })
}

// immutable names the fields that change. The server names only what encloses them,
// often all of spec.
func (r rejection) immutable(p plan.Problem, cause Cause, soleFault bool) plan.Problem {
	c := r.change
	p.Code, p.Message = plan.CodeImmutable, cause.Field+" is immutable"
	if paths := changedWithin(c, cause); paths != nil {
		names := make([]string, len(paths))
		for i, path := range paths {
			names[i] = path.String()
		}
		p.Position = c.PositionOf(c.AsWritten(), paths[0])
		p.Message = fmt.Sprintf("%s cannot change: it is immutable", text.Few(names, 3))
	}
	switch {
	case !merge.IsReplaceable(c.ID):
		p.Hint = "keep the live value; kapply never replaces a " + c.ID.Kind
	case c.ID.Type() == "PersistentVolumeClaim", c.ID.Type() == "PersistentVolume":
		p.Hint = "keep the live value; to change it, add a new " + c.ID.Kind + " and copy the data over"
	case soleFault && r.options.Merge.For(c.Manifest).Replace:
		p.Hint = "run again: --force replaces an object only if the plan could foresee it"
	case soleFault && r.options.Operation == plan.Apply:
		p.Hint, p.Flags = "--force deletes the object and creates it anew", []string{"--force"}
		p.Rule = merge.Suggest(rules.KeyReplace, "true")
	default:
		p.Hint = "keep the live value, or fix the other errors and let `kapply apply --force` replace the object"
	}
	return p
}

func changedWithin(c *plan.Change, cause Cause) (paths []fieldpath.Path) {
	before, after := c.BeforeAndAfter()
	for _, change := range fieldpath.Compare(nil, before, after) {
		path := change.Path.String()
		if path != cause.Field && strings.HasPrefix(path, cause.Field) && !isListedAsMutable(change.Path, cause.Message) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// isListedAsMutable reads messages such as a StatefulSet's, "updates to
// statefulset spec for fields other than 'replicas', 'template' … are forbidden".
func isListedAsMutable(path fieldpath.Path, message string) bool {
	return len(path) > 1 && strings.Contains(message, "'"+path[1].Field+"'")
}
