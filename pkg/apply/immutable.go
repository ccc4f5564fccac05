package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/text"
)

func onlyImmutable(causes []kube.Cause) bool {
	return !slices.ContainsFunc(causes, func(cause kube.Cause) bool { return !cause.Immutable })
}

// immutableProblem names the fields that change. The server names only what
// encloses them, often all of spec.
func (r *run) immutableProblem(c *Change, cause kube.Cause, soleFault bool) Problem {
	p := Problem{Severity: Error, Code: codeImmutable, Field: cause.Field, Message: cause.Field + " is immutable"}
	p.Position = c.source.PositionOf(fieldpath.Locate(c.asWritten(), cause.Field)...)
	var changed []string
	for _, change := range fieldpath.Compare(nil, c.before(), c.after()) {
		if path := change.Path.String(); path != cause.Field && strings.HasPrefix(path, cause.Field) && !isListedAsMutable(change.Path, cause.Message) {
			if changed = append(changed, path); len(changed) == 1 {
				p.Position = c.positionOf(change.Path)
			}
		}
	}
	if changed != nil {
		p.Message = fmt.Sprintf("%s cannot change: it is immutable", text.Few(changed, 3))
	}
	switch {
	case !plan.IsReplaceable(c.id()):
		p.Hint = "keep the live value; kapply never replaces a " + c.Ref.Kind
	case soleFault && r.options.Force:
		p.Hint = "run again: --force replaces an object only if the plan could foresee it"
	case soleFault && r.options.Operation == Apply:
		p.Hint, p.Flags = "--force deletes the object and creates it anew", []string{"--force"}
	default:
		p.Hint = "keep the live value, or fix the other errors and let `kapply apply --force` replace the object"
	}
	return p
}

// isListedAsMutable reads messages such as a StatefulSet's, "updates to
// statefulset spec for fields other than 'replicas', 'template' … are forbidden".
func isListedAsMutable(path fieldpath.Path, message string) bool {
	return len(path) > 1 && strings.Contains(message, "'"+path[1].Field+"'")
}
