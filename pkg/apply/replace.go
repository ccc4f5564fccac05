package apply

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// mayReplace reports whether an update failed for immutability alone, and the
// user allows what cures that.
func (r *run) mayReplace(c *Change, err error) bool {
	return r.options.Force && c.Action == Configured && plan.IsReplaceable(c.id()) && apierrors.IsInvalid(err) && onlyImmutable(kube.Causes(err, true))
}

// planReplacement makes c a replacement, if the server would take both halves of it.
func (r *run) planReplacement(ctx context.Context, c *Change) error {
	d := r.planner.Replacement(c.manifest, c.parseLive())
	if _, err := r.send(ctx, c, d.DryRun, true); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if err := r.dryRunDeletion(ctx, c); err != nil {
		return err
	}
	// The update's refusals stand: replacing overwrites even more.
	c.Action, c.Mode, c.NotValidated, c.fingerprint = Replaced, Mode(d.Mode), "", d.Fingerprint
	c.delta = object.Encode(object.MergePatch(d.Before, d.After))
	return nil
}

func (r *run) replace(ctx context.Context, c *Change) Outcome {
	d := r.planner.Replacement(c.manifest, c.parseLive())
	uncertain, err := r.sendDeletion(ctx, c, func(fresh *object.Live) error {
		if d = r.planner.Replacement(c.manifest, fresh); d.Fingerprint != c.fingerprint {
			return errChangedSincePlan()
		}
		return nil
	})
	outcome := r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) { return r.isDeleted(ctx, c) })
	if outcome != Done {
		return outcome
	}

	// From here on an interrupt would leave nothing in the object's place.
	ctx = context.WithoutCancel(ctx)
	if r.awaitDeletion(ctx, []*Change{c}); !c.failed() {
		uncertain = false
		err = r.sendWrites(ctx, c, d, &uncertain)
		outcome = r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) {
			d, err := r.replan(ctx, c)
			return err == nil && d.Writes == nil, err
		})
		if outcome == Done {
			return Done
		}
	}
	c.fail(codeRejected, "the old object was deleted, and its replacement was not created",
		"run again to create it; then record its ignored paths again with `kapply adopt --ignore`")
	return Failed
}
