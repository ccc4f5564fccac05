package order

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// writeInStages orders writes a stage at a time. A change whose check is pending is
// checked as soon as its prerequisites are written, and those go ahead of their
// stages, so that a mistake in it leaves nothing else behind.
func (g *graph) writeInStages(writes []int) {
	unchecked, checked := partition(writes, func(i int) bool { return g.plan.Changes[i].Check.IsPending() })
	unwritten := sets.New[object.ID]()
	for _, i := range writes {
		unwritten.Insert(g.plan.Changes[i].ID)
	}
	for len(unchecked)+len(checked) > 0 {
		due, waiting := partition(unchecked, func(i int) bool { return !unwritten.HasAny(g.plan.Changes[i].Check.Needs.Objects...) })
		stage := g.nextStage(checked, unchecked)
		switch {
		case due != nil:
			g.thenEach(plan.Recheck, due)
			checked, unchecked = sortedUnion(checked, due), waiting
		case stage != nil:
			g.writeStage(stage)
			for _, i := range stage {
				unwritten.Delete(g.plan.Changes[i].ID)
			}
			checked = slices.DeleteFunc(checked, func(i int) bool { return !unwritten.Has(g.plan.Changes[i].ID) })
		default:
			g.thenEach(plan.LastCheck, unchecked)
			checked, unchecked = sortedUnion(checked, unchecked), nil
		}
	}
}

func sortedUnion(a, b []int) []int { return slices.Sorted(slices.Values(slices.Concat(a, b))) }

// nextStage returns which of the checked changes to write next, or nil for none.
func (g *graph) nextStage(checked, unchecked []int) []int {
	needed := sets.New[object.ID]()
	for _, i := range unchecked {
		if needs := g.plan.Changes[i].Check.Needs; !needs.KeepStage {
			needed.Insert(needs.Objects...)
		}
	}
	candidates, others := partition(checked, func(i int) bool { return needed.Has(g.plan.Changes[i].ID) })
	if candidates == nil {
		// A new webhook would fail the checks that are still to be sent.
		candidates = slices.DeleteFunc(others, func(i int) bool { return len(unchecked) > 0 && StageOf(g.plan.Changes[i].ID) == Hooks })
	}
	stages := g.byStage(candidates, StageOf)
	if len(stages) == 0 {
		return nil
	}
	return stages[0]
}

func (g *graph) writeStage(stage []int) {
	g.thenEach(plan.Write, stage)
	newCRDs, _ := partition(stage, func(i int) bool {
		c := g.plan.Changes[i]
		return c.Defines != nil && c.Action == plan.Created
	})
	g.thenAll(plan.AwaitEstablished, newCRDs)
}
