// Package order turns the changes of a plan into a graph of steps. It is pure.
package order

import (
	"slices"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/refs"
)

// Steps returns the graph of a plan, whose own Steps it ignores. written tells, by
// index, the changes that a run has made already, and is nil before it starts.
func Steps(p *plan.Plan, written map[int]bool) []plan.Step {
	g := &graph{plan: p}
	pending := g.where(func(c *plan.Change) bool { return c.Action.Writes() && !c.Action.Deletes() })
	pending = slices.DeleteFunc(pending, func(i int) bool { return written[i] })
	pending = g.openSet(pending)
	g.writeInStages(pending)
	g.awaitInput()
	g.deleteInStages(g.where(func(c *plan.Change) bool { return c.Action.Deletes() }))
	g.closeSet()
	return g.steps
}

// openSet comes before every write but that of the parent's own Namespace. It
// returns the writes that are left.
func (g *graph) openSet(pending []int) []int {
	if g.plan.Set == nil || g.plan.Options.Operation.Deletes() {
		return pending
	}
	at := slices.IndexFunc(pending, func(i int) bool { return g.holdsParent(i) && g.plan.Changes[i].Action == plan.Created })
	if at >= 0 {
		g.thenEach(plan.Write, []int{pending[at]})
		pending = slices.Delete(pending, at, at+1)
	}
	g.then(plan.OpenSet, nil)
	return pending
}

func (g *graph) closeSet() {
	if g.plan.Set != nil && g.plan.Set.Ending != plan.KeepParent {
		g.then(plan.CloseSet, nil)
	}
}

func (g *graph) holdsParent(i int) bool {
	parent := g.plan.Options.Parent
	return parent != nil && g.plan.Changes[i].ID == object.NamespaceID(parent.Namespace)
}

// awaitInput follows every object of the input, the unchanged ones too: a rerun
// after a failed rollout must not pass.
func (g *graph) awaitInput() {
	if !g.plan.Options.Wait || g.plan.Options.Operation.Deletes() {
		return
	}
	g.thenAll(plan.AwaitReady, g.where(func(c *plan.Change) bool {
		// A custom resource may have a status that is no subresource.
		return c.InInput() && c.Action != plan.Missing && (c.Target.HasStatus || StageOf(c.ID) == CustomResources)
	}))
}

// deleteInStages takes the stages backwards.
func (g *graph) deleteInStages(deletions []int) {
	// The parent goes with its Namespace, and is needed until all else is gone.
	last, others := partition(deletions, g.holdsParent)
	stages := g.byStage(others, DeletionStageOf)
	slices.Reverse(stages)
	if last != nil {
		stages = append(stages, last)
	}
	for n, changes := range stages {
		stage := DeletionStageOf(g.plan.Changes[changes[0]].ID)
		if stage == Foundations && !g.plan.Options.AllowDataLoss {
			g.thenAll(plan.GuardAgain, changes)
		}
		if g.plan.Options.Prune {
			used, _ := partition(changes, func(i int) bool { return refs.IsUsedByPods(g.plan.Changes[i].ID) })
			g.thenAll(plan.SpareUsed, used)
		}
		g.thenEach(plan.DeleteObject, changes)
		if stage == CustomResources && n < len(stages)-1 { // their finalizers are run by workloads that may be next
			g.thenAll(plan.AwaitGone, changes)
		}
	}
	if g.plan.Options.Wait {
		g.thenAll(plan.AwaitGone, deletions)
	}
}
