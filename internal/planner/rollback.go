package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/merge"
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

// leaveWhatHasMoved keeps a rollback from failing on an object that another set has taken
// over since the revision, and from taking it back.
func leaveWhatHasMoved(_ context.Context, p plan.Plan) plan.Plan {
	if !p.Options.Rollback {
		return p
	}
	p.Changes = revise(p.Changes, func(c *plan.Change) *plan.Change {
		if !c.Live.Exists() || !merge.IsInOtherSet(c.ID, c.ParseLive(), p.Options.Merge.Set) {
			return c
		}
		left := c.Decided(&merge.Decision{Action: merge.Unchanged}).WithAction(plan.Skipped)
		return left.With(plan.NewWarning(plan.CodeSkipped, "it is left as it is: it has moved to another set", ""))
	})
	return p
}

// unstoredRollback warns before the first write of what would else show only after a failure.
func unstoredRollback(p plan.Plan) plan.Problems {
	if !p.Options.RollbackOnFailure {
		return nil
	}
	target, found := p.Set.Record.History.LastSuccess()
	if !found || target.Chunks != nil {
		return nil
	}
	return plan.Problems{plan.NewWarning(plan.CodeHistory,
		fmt.Sprintf("a failure could not be rolled back: the manifests of revision %d were not stored", target.Number),
		"the history needs the rights to get, list, create and delete Secrets beside the set's parent")}
}
