package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

func (c *Change) isDeletion() bool { return c.Action == Pruned || c.Action == Deleted }

// deletionStage keeps an aggregated API until the resources that it serves are gone.
func deletionStage(c *Change) plan.Stage {
	if c.Ref.Group == "apiregistration.k8s.io" {
		return plan.Workloads
	}
	return plan.StageOf(c.id())
}

// deleteInStages takes the stages backwards, and stops at the first with a failure.
func (r *run) deleteInStages(ctx context.Context) {
	deletions := r.where((*Change).isDeletion)
	// The parent goes with its Namespace, and is needed until all else is gone.
	holdsParent := func(c *Change) bool { return r.set != nil && c.id() == object.NamespaceID(r.set.Namespace) }
	stages := byStage(filter(deletions, func(c *Change) bool { return !holdsParent(c) }), deletionStage)
	slices.Reverse(stages)
	if last := filter(deletions, holdsParent); len(last) > 0 {
		stages = append(stages, last)
	}
	r.begin(Deleting, len(deletions))
	for i, stage := range stages {
		if deletionStage(stage[0]) == plan.Foundations && !r.options.AllowDataLoss {
			// Again, and with a new catalog: minutes may have passed since the plan.
			r.served = nil
			r.guardDeletions(ctx, stage)
		}
		if r.stopped(ctx) {
			return
		}
		r.each(ctx, stage, func(c *Change) {
			r.finish(c, r.delete(ctx, c))
			r.tick()
		})
		// Their finalizers are run by workloads that may be next.
		if deletionStage(stage[0]) == plan.CustomResources && i < len(stages)-1 && !r.stopped(ctx) {
			r.awaitDeletion(ctx, stage)
		}
	}
	if r.options.Wait && !r.stopped(ctx) {
		r.begin(Waiting, 0)
		r.awaitDeletion(ctx, deletions)
	}
}

func (r *run) delete(ctx context.Context, c *Change) Outcome {
	uncertain, err := r.sendDeletion(ctx, c, func(fresh *object.Live) error {
		planned := c.parseLive()
		if fresh.Marks.Set != planned.Marks.Set || isProtected(fresh) != isProtected(planned) || r.planner.DecideDeletion(c.id(), fresh).Blocks() {
			return movedError{"its marks changed since the plan, so it was not deleted", "run again"}
		}
		return nil
	})
	return r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) { return r.isDeleted(ctx, c) })
}

func (r *run) isDeleted(ctx context.Context, c *Change) (bool, error) {
	data, err := r.kube.Get(ctx, c.target, kube.MetadataOnly)
	live, parseErr := c.parse(data)
	return live == nil || live.Terminating || live.UID != c.parseLive().UID, errors.Join(err, parseErr)
}

// sendDeletion deletes the very object that was planned on, at most once. If that
// has changed since, it goes on only if stillAllowed agrees.
func (r *run) sendDeletion(ctx context.Context, c *Change, stillAllowed func(*object.Live) error) (uncertain bool, err error) {
	live := c.parseLive()
	uid := live.UID
	for replans := 0; live != nil && !live.Terminating; replans++ {
		answer, err := r.kube.Delete(ctx, c.target, uid, live.ResourceVersion, false)
		r.reportWarnings(c, answer.Warnings)
		switch uncertain = uncertain || answer.Uncertain; {
		case err == nil, apierrors.IsNotFound(err):
			return uncertain, nil
		case !apierrors.IsConflict(err), replans == maxReplans:
			return uncertain, err
		}
		data, err := r.kube.Get(ctx, c.target, kube.Whole)
		if err == nil {
			live, err = c.parse(data)
		}
		switch {
		case err != nil, live == nil, live.UID != uid && uncertain:
			return uncertain, err
		case live.UID != uid:
			err = movedError{"another object has taken its name since the plan, and was not deleted", "run again"}
		case !live.Terminating:
			err = stillAllowed(live)
		}
		if err != nil {
			return uncertain, err
		}
	}
	return uncertain, nil
}

// awaitDeletion fails those of changes that are still there after the timeout.
func (r *run) awaitDeletion(ctx context.Context, changes []*Change) (allGone bool) {
	awaited := make([]kube.Awaited, len(changes))
	remaining := make([]*object.Live, len(changes))
	for i, c := range changes {
		remaining[i] = c.parseLive()
		uid := remaining[i].UID
		awaited[i] = kube.Awaited{Target: c.target, Done: func(data []byte) bool {
			live, err := c.parse(data)
			if err == nil && live != nil && live.UID != uid {
				live = nil
			}
			if err == nil {
				remaining[i] = live
			}
			return remaining[i] == nil
		}}
	}
	limited, cancel := context.WithTimeout(ctx, r.options.Timeout)
	defer cancel()
	err := r.kube.Await(limited, awaited, kube.MetadataOnly)
	for i, c := range changes {
		switch {
		case remaining[i] == nil, ctx.Err() != nil:
		case limited.Err() == nil:
			r.reportFailure(c, err)
		default:
			c.fail(codeNotReady, fmt.Sprintf("it is still being deleted after %s%s", r.options.Timeout, heldBy(remaining[i])),
				"check that the controller behind each finalizer is running, then run again")
		}
	}
	return err == nil
}

func heldBy(live *object.Live) string {
	var names []string
	for _, finalizer := range object.Get[[]any](live.Content, "metadata", "finalizers") {
		names = append(names, fmt.Sprint(finalizer))
	}
	if names == nil {
		return ""
	}
	return "; its finalizers are " + text.Few(names, 5)
}

// dryRunDeletion learns of a missing right, or of a policy that forbids it.
func (r *run) dryRunDeletion(ctx context.Context, c *Change) error {
	live := c.parseLive()
	if live.Terminating {
		return nil
	}
	_, err := r.kube.Delete(ctx, c.target, live.UID, "", true)
	if kube.HasMoved(err, c.target) {
		return nil // the real one deals with that
	}
	return err
}
