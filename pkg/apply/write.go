package apply

import (
	"context"
	"errors"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// write carries out one change of the input.
func (r *run) write(ctx context.Context, c *Change) Outcome {
	if c.Action == Replaced {
		return r.replace(ctx, c)
	}
	uncertain := false
	err := r.carryOut(ctx, c, func(d *plan.Decision) error {
		if d.Writes == nil && !uncertain {
			c.Action = Unchanged // someone else has made the same change
		}
		return r.sendWrites(ctx, c, d, &uncertain)
	})
	return r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) {
		d, err := r.replan(ctx, c)
		return err == nil && d.Writes == nil, err
	})
}

// outcomeOf reports how a write ended. If an answer was lost, it asks the cluster
// whether the write landed: the user is owed that even after an interrupt.
func (r *run) outcomeOf(ctx context.Context, c *Change, err error, uncertain bool, landed func(context.Context) (bool, error)) Outcome {
	if err == nil {
		return Done
	}
	outcome := Failed
	if errors.Is(err, ctx.Err()) {
		outcome = NotAttempted
	}
	if uncertain {
		switch done, err := landed(context.WithoutCancel(ctx)); {
		case err != nil:
			outcome = Uncertain
		case done:
			return Done
		}
	}
	r.reportFailure(c, err)
	return outcome
}

func (r *run) sendWrites(ctx context.Context, c *Change, d *plan.Decision, uncertain *bool) error {
	// A handover cannot be undone, so it never goes ahead of a write that would fail.
	if len(d.Writes) > 1 && c.NotValidated != "" {
		if _, err := r.send(ctx, c, d.DryRun, true); err != nil {
			return err
		}
	}
	var previous kube.Answer
	for i, w := range d.Writes {
		if i > 0 {
			written, err := object.ParseLive(previous.Body)
			if err != nil {
				return err
			}
			w = w.After(written.ResourceVersion)
		}
		answer, err := r.send(ctx, c, w, false)
		if *uncertain = *uncertain || answer.Uncertain; err != nil {
			return err
		}
		previous = answer
		r.keepObject(c, answer.Body)
	}
	return nil
}

// carryOut makes a request for a planned change. If the object has moved since the
// plan, it plans again, and goes on only if that gives the same change.
//
// This also recognises a write whose answer was lost: its repeat conflicts with
// it, and the new plan has nothing left to write.
func (r *run) carryOut(ctx context.Context, c *Change, request func(*plan.Decision) error) (err error) {
	var d *plan.Decision
	for replans := 0; replans <= maxReplans; replans++ {
		err = r.patiently(ctx, c, func() (err error) {
			switch {
			case d != nil:
			case replans > 0, c.unserved && c.live.exists(): // the latter was read in another version
				d, err = r.replan(ctx, c)
			default:
				d = r.decide(c)
			}
			if err != nil {
				return err
			}
			return request(d)
		})
		if d = nil; !kube.HasMoved(err, c.target) {
			break
		}
	}
	return err
}

// movedError is an object that is no longer what the user was shown.
type movedError struct{ message, hint string }

func errChangedSincePlan() error {
	return movedError{"it changed since the plan", "run again to see the difference"}
}

func (e movedError) Error() string { return e.message }

// replan reads an object again, and returns its decision if that is the planned
// one or has nothing to write.
func (r *run) replan(ctx context.Context, c *Change) (*plan.Decision, error) {
	fresh := *c // c keeps describing the plan unless the new decision is accepted
	fresh.Problems = nil
	if err := r.reread(ctx, &fresh); err != nil {
		return nil, err
	}
	d := r.decide(&fresh)
	if d.Blocks() || d.Fingerprint != c.fingerprint {
		// The server may find that there is nothing to it. If it cannot say, there is.
		_ = r.settle(ctx, &fresh, d)
	}
	appeared := !c.live.exists() && fresh.live.exists()
	switch {
	case d.Action == plan.Unchanged, !d.Blocks() && d.Fingerprint == c.fingerprint && d.Action != plan.Missing:
	case !d.Blocks() && isSameRecord(c.parseLive(), fresh.parseLive()) && object.Equal(d.Before, d.After): // only the marks are left to write
	case !d.Blocks() && (appeared && (r.options.Upsert || d.Takeover) || c.unserved && c.live.exists()):
		r.record(c, d)
	case appeared:
		return nil, movedError{"someone else created it since the plan", "run again to see what differs; --upsert takes it and overwrites it"}
	case !fresh.live.exists():
		return nil, movedError{"it was deleted since the plan", "run again"}
	default:
		return nil, errChangedSincePlan()
	}
	c.live, c.stored, c.unserved = fresh.live, fresh.stored, false
	return d, nil
}

func isSameRecord(a, b *object.Live) bool {
	return a != nil && b != nil && a.UID == b.UID && a.Marks == b.Marks
}
