package apply

import (
	"cmp"
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

// mayReplace reports whether an update failed for immutability alone, and the
// user allows what cures that.
func (r *run) mayReplace(c *Change, err error) bool {
	return r.options.Force && c.Action == Configured && plan.IsReplaceable(c.id()) && apierrors.IsInvalid(err) && onlyImmutable(kube.Causes(err, true))
}

// planReplacement makes c a replacement, if the server would take both halves of it.
func (r *run) planReplacement(ctx context.Context, c *Change) error {
	d := r.planner.Replacement(c.manifest, c.parseLive())
	if err := r.validateReplacement(ctx, c, d); err != nil {
		if r.options.Preview && kube.MissingRight(err) != "" {
			return err
		}
		r.reportFailure(c, err)
		c.fail(codeImmutable, "an immutable field changes, and the server does not accept the replacement",
			"fix that error; if only the old object is in the way, `kapply delete` it first")
		return nil
	}
	// The update's refusals stand: replacing overwrites even more.
	c.Action, c.Mode, c.NotValidated, c.fingerprint = Replaced, Mode(d.Mode), "", d.Fingerprint
	c.delta = retain(object.Encode(object.MergePatch(d.Before, d.After)))
	for _, f := range d.Findings {
		c.report(c.problemOf(f))
	}
	return nil
}

func (r *run) validateReplacement(ctx context.Context, c *Change, d *plan.Decision) error {
	if _, err := r.send(ctx, c, d.DryRun, true); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if err := r.checkClusterIP(ctx, c, d); err != nil {
		return err
	}
	return r.dryRunDeletion(ctx, c)
}

// checkClusterIP finds what a dry run does not: that a Service's new address is taken.
func (r *run) checkClusterIP(ctx context.Context, c *Change, d *plan.Decision) (taken error) {
	address := object.Get[string](d.After, "spec", "clusterIP")
	if c.id().Type() != object.Service || address == "" || address == "None" || address == object.Get[string](d.Before, "spec", "clusterIP") {
		return nil
	}
	_, err := r.kube.List(ctx, kube.Query{Resource: c.target.Resource}, func(item kube.Item) bool {
		if service, _ := object.Decode(item.JSON); object.Get[string](service, "spec", "clusterIP") == address {
			taken = fmt.Errorf("spec.clusterIP %s is held by service/%s in %s", address, item.Name, item.Namespace)
		}
		return taken == nil
	})
	return cmp.Or(taken, err)
}

func (r *run) replace(ctx context.Context, c *Change) Outcome {
	d := r.planner.Replacement(c.manifest, c.parseLive())
	// Earlier stages may have brought a quota or a policy that the plan did not meet.
	if err := cmp.Or(r.letAdmissionCatchUp(ctx), r.validateReplacement(ctx, c, d)); err != nil {
		return r.outcomeOf(ctx, c, err, false, nil)
	}
	if c.failed() { // a warning that counts as an error
		return Failed
	}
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
	if r.awaitDeletion(ctx, []*Change{c}) {
		uncertain = false
		err = r.sendWrites(ctx, c, d, &uncertain)
		outcome = r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) { return r.hasLanded(ctx, c) })
		if outcome == Done {
			return Done
		}
	}
	c.fail(codeRejected, "the old object was deleted, and its replacement was not created",
		"fix the cause and run again; then record its ignored paths again with `kapply adopt --ignore`")
	return Failed
}

// letAdmissionCatchUp pauses if the run has written what admission plugins go by.
// They read it from a cache, and nothing shows when that has it.
func (r *run) letAdmissionCatchUp(ctx context.Context) error {
	for id := range r.changing {
		if plan.StageOf(id) <= plan.Accounts {
			return kube.Sleep(ctx, 2*time.Second)
		}
	}
	return nil
}
