package planner

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/text"
)

// unmatchedRules warns of each path that protects nothing because of a slip.
func unmatchedRules(p plan.Plan) (warnings plan.Problems) {
	matched := sets.New[string]()
	for _, c := range p.Changes {
		matched.Insert(c.Matched...)
	}
	warn := func(rule fieldpath.Rule, format, hint string) {
		warnings = append(warnings, plan.Problem{
			Severity: plan.Warning, Code: plan.CodeUnmatched, Field: rule.String(), Message: fmt.Sprintf(format, rule), Hint: hint,
		})
	}
	for _, rule := range p.Options.Merge.Ignore {
		if !matched.Has(rule.String()) {
			warn(rule, "the ignored path %s matches nothing, in the input or in the cluster", nearMiss(rule, p.Changes))
		}
	}
	for _, rule := range p.Options.Merge.Unignore {
		if !matched.Has(rule.String()) {
			warn(rule, "no object has %s among its recorded paths", "a path in the annotation "+object.AnnotationIgnore+" is taken back by editing the manifest")
		}
	}
	return warnings
}

func nearMiss(rule fieldpath.Rule, changes []*plan.Change) string {
	inScope := plan.Filter(changes, func(c *plan.Change) bool { return rule.AppliesTo(c.ID.Group, c.ID.Kind, c.ID.Name) })
	if len(inScope) == 0 {
		return "no object of the input has that kind and name"
	}
	for _, c := range inScope {
		if miss := merge.NearMiss(rule, c.AsWritten(), c.Before()); miss != "" {
			return "did you mean " + text.Shell(miss) + "?"
		}
	}
	return ""
}
