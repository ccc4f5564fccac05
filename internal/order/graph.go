package order

import (
	"slices"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// graph collects steps. Changes are named by their indexes in the plan.
type graph struct {
	plan  *plan.Plan
	steps []plan.Step
	last  []int // the step that all further ones come after, if there is one yet
}

func (g *graph) add(task plan.Task, changes, after []int) int {
	g.steps = append(g.steps, plan.Step{Task: task, Changes: changes, After: after})
	return len(g.steps) - 1
}

// then adds one step after all that there are.
func (g *graph) then(task plan.Task, changes []int) {
	g.last = []int{g.add(task, changes, g.last)}
}

// thenAll is then, unless there are no changes.
func (g *graph) thenAll(task plan.Task, changes []int) {
	if len(changes) > 0 {
		g.then(task, changes)
	}
}

// thenEach adds a step for each change, side by side, and a barrier behind them.
func (g *graph) thenEach(task plan.Task, changes []int) {
	steps := make([]int, len(changes))
	for n, i := range changes {
		steps[n] = g.add(task, []int{i}, g.last)
	}
	g.last = []int{g.add(plan.Barrier, nil, steps)}
}

func (g *graph) where(condition func(*plan.Change) bool) (changes []int) {
	for i, c := range g.plan.Changes {
		if condition(c) {
			changes = append(changes, i)
		}
	}
	return changes
}

// byStage returns the stages that have changes, in order.
func (g *graph) byStage(changes []int, stageOf func(object.ID) Stage) [][]int {
	stages := make([][]int, Hooks+1)
	for _, i := range changes {
		stage := stageOf(g.plan.Changes[i].ID)
		stages[stage] = append(stages[stage], i)
	}
	return slices.DeleteFunc(stages, func(stage []int) bool { return stage == nil })
}

func partition(changes []int, condition func(int) bool) (matching, others []int) {
	for _, i := range changes {
		if condition(i) {
			matching = append(matching, i)
		} else {
			others = append(others, i)
		}
	}
	return matching, others
}
