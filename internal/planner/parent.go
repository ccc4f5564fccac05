package planner

import (
	"context"
	"slices"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// checkParent reads the set's parent, and checks that this run may write it.
func (t tools) checkParent(ctx context.Context, p plan.Plan) plan.Plan {
	if t.Options.Parent == nil {
		return p
	}
	store := t.Set()
	needed := scopeOf(p.Changes)
	p.Set = &plan.Set{Needed: needed}
	if at := slices.IndexFunc(p.Changes, func(c *plan.Change) bool { return c.ID == store.ID }); at >= 0 {
		clash := plan.NewError(merge.Invalid, "it has the name of the set's parent", "give the set another name")
		return withRevised(p, []*plan.Change{p.Changes[at].With(clash)})
	}
	parent, err := store.Read(ctx)
	if err != nil {
		return withProblems(p, explain.While(store.Doing("reading"), err))
	}
	p.Set = &plan.Set{Live: parent, Needed: needed}
	if parent == nil && t.Options.Operation == plan.DeleteSet {
		p = withProblems(p, plan.NewWarning(plan.CodeUnmatched, "there is no such set: "+store.String()+" in "+store.Namespace+" does not exist", ""))
	}
	if reason := store.Refusal(parent); reason != "" {
		p = withProblems(p, foreignParent(store.Doing("using")+": "+reason, t.Options.Operation))
	}
	err = t.dryRunParent(ctx, p)
	if err != nil && (!t.Options.Preview || explain.MissingRight(err) == "") {
		p = withProblems(p, explain.While(store.Doing("writing"), err))
	}
	return p
}

func scopeOf(changes []*plan.Change) applyset.Scope {
	var ids []object.ID
	for _, c := range changes {
		if c.InInput() && c.Action != plan.Missing && !c.Policy().Shared {
			ids = append(ids, c.ID)
		}
	}
	return applyset.ScopeOf(ids...)
}

func foreignParent(message string, operation plan.Operation) plan.Problem {
	problem := plan.Problem{Severity: plan.Refusal, Code: merge.Foreign, Message: message, Hint: "give the set another name"}
	if !operation.Deletes() {
		problem.Hint += ", or take this parent over with --upsert"
		problem.Flags = []string{"--upsert"}
	}
	return problem
}

func (t tools) dryRunParent(ctx context.Context, p plan.Plan) error {
	store := t.Set()
	store.DryRun = true
	namespaceIsNew := slices.ContainsFunc(p.Changes, func(c *plan.Change) bool {
		return c.ID == object.NamespaceID(store.Namespace) && c.Action == plan.Created
	})
	switch {
	case t.Options.SkipPreflight, t.Options.Operation == plan.Delete, namespaceIsNew:
		return nil
	case t.Options.Operation == plan.DeleteSet:
		return store.Remove(ctx, p.Set.Live)
	}
	_, err := store.UpdateScope(ctx, p.Set.Live, func(recorded applyset.Scope) applyset.Scope {
		if t.Options.Prune { // the record that it will end with
			return p.Set.Needed
		}
		return recorded.Union(p.Set.Needed)
	})
	return err
}
