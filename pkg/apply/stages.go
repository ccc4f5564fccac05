package apply

import (
	"context"
	"slices"
	"time"

	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

// writeInStages writes the input, a stage at a time, and stops at the first stage
// that has a failure.
func (r *run) writeInStages(ctx context.Context) {
	r.begin(Writing, len(r.pending()))
	for !r.stopped(ctx) && len(r.pending()) > 0 {
		if due := filter(r.pending(), (*Change).isDue); len(due) > 0 {
			r.each(ctx, due, func(c *Change) { r.revalidate(ctx, c, false) })
		} else if stage := r.nextStage(); len(stage) > 0 {
			r.writeStage(ctx, stage)
		} else { // they wait for each other, so nothing will change for them
			r.each(ctx, filter(r.pending(), (*Change).isWaiting), func(c *Change) { r.revalidate(ctx, c, true) })
		}
	}
}

func (r *run) pending() []*Change {
	return r.where(func(c *Change) bool { return c.Outcome == NotAttempted && !c.isDeletion() })
}

func (c *Change) isWaiting() bool { return c.waitsFor != nil }

func (c *Change) isDue() bool { return c.isWaiting() && allDone(c.waitsFor) }

func allDone(changes []*Change) bool {
	return !slices.ContainsFunc(changes, func(c *Change) bool { return c.Outcome != Done })
}

// nextStage returns what to write next. Prerequisites go ahead of their stages, so
// that a mistake in an object that waits for them leaves nothing else behind.
func (r *run) nextStage() []*Change {
	needed, anyWaiting := map[*Change]bool{}, false
	for _, c := range filter(r.pending(), (*Change).isWaiting) {
		anyWaiting = true
		for _, prerequisite := range c.waitsFor {
			needed[prerequisite] = needed[prerequisite] || !c.late
		}
	}
	ready := filter(r.pending(), func(c *Change) bool {
		return !c.isWaiting() && (!anyWaiting || needed[c] || plan.StageOf(c.id()) != plan.Hooks)
	})
	if urgent := filter(ready, func(c *Change) bool { return needed[c] }); len(urgent) > 0 {
		ready = urgent
	}
	if stages := byStage(ready, func(c *Change) plan.Stage { return plan.StageOf(c.id()) }); len(stages) > 0 {
		return stages[0]
	}
	return nil
}

// byStage returns the stages that have changes, in order.
func byStage(changes []*Change, stageOf func(*Change) plan.Stage) [][]*Change {
	stages := make([][]*Change, plan.Hooks+1)
	for _, c := range changes {
		stage := stageOf(c)
		stages[stage] = append(stages[stage], c)
	}
	return slices.DeleteFunc(stages, func(stage []*Change) bool { return stage == nil })
}

func (r *run) writeStage(ctx context.Context, stage []*Change) {
	stamp := func() {
		for _, c := range stage {
			c.writtenAt = time.Now()
		}
	}
	stamp() // for a prerequisite of another object in this stage
	defer stamp()
	r.each(ctx, stage, func(c *Change) {
		r.finish(c, r.write(ctx, c))
		r.tick()
	})
	r.awaitEstablished(ctx, filter(stage, func(c *Change) bool { return c.id().Type() == object.CRD && c.Action == Created && c.Outcome == Done }))
}

// revalidate sends the dry run of a change whose prerequisites have been written.
// It may get as far as the next obstacle and wait again, unless this is final.
func (r *run) revalidate(ctx context.Context, c *Change, final bool) {
	err := r.carryOut(ctx, c, func(d *plan.Decision) error {
		err := r.settle(ctx, c, d)
		if err == nil {
			r.record(c, d)
		}
		return err
	})
	if cause := r.prerequisitesOf(c, err); !final && !r.areWritten(cause.changes) {
		c.waitsFor, c.late = cause.changes, cause.late
		return
	}
	if c.waitsFor = nil; err != nil {
		r.reportFailure(c, err)
	}
	if c.blocked() {
		r.finish(c, Failed)
	} else if !c.Action.Writes() {
		r.finish(c, Done)
	}
}
