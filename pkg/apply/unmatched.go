package apply

import (
	"fmt"

	"github.com/kapply/kapply/internal/fieldpath"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// warnOfUnmatchedRules catches a path that protects nothing because of a slip.
func (r *run) warnOfUnmatchedRules() {
	isUnmatched := func(rule fieldpath.Rule) bool {
		_, matched := r.matched.Load(rule.String())
		return !matched
	}
	warn := func(rule fieldpath.Rule, format, hint string) {
		r.report(Problem{Severity: Warning, Code: codeUnmatched, Field: rule.String(), Message: fmt.Sprintf(format, rule), Hint: hint})
	}
	for _, rule := range r.planner.Ignore {
		if isUnmatched(rule) {
			warn(rule, "the ignored path %s matches nothing, in the input or in the cluster", r.nearMiss(rule))
		}
	}
	for _, rule := range r.planner.Unignore {
		if isUnmatched(rule) {
			warn(rule, "no object has %s among its recorded paths", "a path in the annotation "+object.AnnotationIgnore+" is taken back by editing the manifest")
		}
	}
}

func (r *run) nearMiss(rule fieldpath.Rule) string {
	inScope := r.where(func(c *Change) bool { return rule.AppliesTo(c.Ref.Group, c.Ref.Kind, c.Ref.Name) })
	if len(inScope) == 0 {
		return "no object of the input has that kind and name"
	}
	for _, c := range inScope {
		if miss := plan.NearMiss(rule, c.asWritten(), c.before()); miss != "" {
			return "did you mean " + text.Shell(miss) + "?"
		}
	}
	return ""
}
