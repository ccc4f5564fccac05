package apply

import (
	"context"
	"time"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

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

// patiently repeats a request while its failure may be the after-effect of a
// prerequisite that was only just written.
func (r *run) patiently(ctx context.Context, c *Change, request func() error) error {
	for pause := 25 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := request()
		cause := r.prerequisitesOf(c, err)
		if len(cause.changes) == 0 || !r.areWritten(cause.changes) || time.Since(r.lastWritten(cause.changes)) > cause.grace {
			return err
		}
		if err := kube.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// lastWritten is when the grace of prerequisites began. It is the same for all that
// wait for them, or 500 objects behind a dead webhook would each wait in turn.
func (r *run) lastWritten(changes []*Change) time.Time {
	last := r.started
	for _, c := range changes {
		if c.writtenAt.After(last) {
			last = c.writtenAt
		}
	}
	return last
}

// areWritten is allDone for a task that runs beside others.
func (r *run) areWritten(changes []*Change) bool {
	r.observer.Lock()
	defer r.observer.Unlock()
	return allDone(changes)
}

// maxReplans bounds how often an object that keeps moving is read again.
const maxReplans = 10
