package planner

import (
	"context"
	"slices"

	"github.com/kapply/kapply/internal/plan"
)

// leaveWhatHoldsData lets a rollback go ahead without the changes that would lose data.
// Leaving one object may make the deletion of another a loss, so it looks again.
func (t tools) leaveWhatHoldsData(ctx context.Context, p plan.Plan) plan.Plan {
	isLoss := func(problem plan.Problem) bool {
		return problem.Code == plan.CodeDataLoss && problem.Severity == plan.Refusal
	}
	losesData := func(c *plan.Change) bool { return slices.ContainsFunc(c.Problems, isLoss) }
	for t.Options.Rollback && slices.ContainsFunc(p.Changes, losesData) {
		var changes []*plan.Change
		for _, c := range p.Changes {
			at := slices.IndexFunc(c.Problems, isLoss)
			if at < 0 {
				changes = append(changes, c)
				continue
			}
			warning := plan.NewWarning(plan.CodeSpared, "it is left as it is: "+c.Problems[at].Message, "")
			warning.Object = c.ID
			p = withProblems(p, warning)
			if c.InInput() {
				left := *c
				left.Problems = nil
				changes = append(changes, asDormant(&left, plan.Unchanged))
			}
		}
		p.Changes = changes
		p = t.guardData(ctx, p)
	}
	return p
}
