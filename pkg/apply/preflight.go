package apply

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// preflight sends each write as a dry run. That includes the refused ones, so
// that the user learns in one run what lifting the refusal would meet.
func (r *run) preflight(ctx context.Context) {
	changes := r.where(func(c *Change) bool { return c.Action.Writes() })
	for _, c := range changes {
		c.NotValidated = "no dry run was sent"
		r.checkSize(c)
	}
	changes = filter(changes, r.needsDryRun)
	r.begin(Checking, len(changes))
	r.each(ctx, changes, func(c *Change) {
		r.validate(ctx, c)
		r.tick()
	})
	r.noteChanging()
}

// checkSize does not wait for a dry run, which may be postponed or never sent.
func (r *run) checkSize(c *Change) {
	if (!r.options.SkipPreflight || r.options.Preview) && c.manifest.MayNotFit() && !c.isDeletion() {
		d := r.decide(c)
		d.CheckSize(object.Encode(d.After), c.liveJSON)
		r.record(c, d)
	}
}

func (r *run) needsDryRun(c *Change) bool {
	mayBeReplaced := r.options.Force && !r.options.Preview && c.live.exists() && !c.isDeletion() // only a dry run can tell
	return !c.failed() && (!r.options.SkipPreflight || mayBeReplaced)
}

func (r *run) validate(ctx context.Context, c *Change) {
	if c.unserved && !c.isDeletion() {
		r.postpone(c, []*Change{r.definitions[c.id().GroupKind()].change})
		return
	}
	r.judge(c, r.dryRun(ctx, c))
	if !c.blocked() && !c.isWaiting() && (c.Action == Created || c.Action == Configured) {
		c.waitsFor = r.definitionOf(c) // it has passed the old schema; a new one may differ
	}
}

// dryRun validates a change, and settles its decision with the answer.
func (r *run) dryRun(ctx context.Context, c *Change) error {
	switch {
	case c.isDeletion():
		c.NotValidated = ""
		return r.dryRunDeletion(ctx, c)
	case c.Action == Replaced:
		return r.planReplacement(ctx, c)
	}
	for replans := 0; ; replans++ {
		d := r.decide(c)
		err := r.settle(ctx, c, d)
		if !kube.HasMoved(err, c.target) || replans == maxReplans {
			if r.record(c, d); r.mayReplace(c, err) {
				return r.planReplacement(ctx, c)
			}
			return err
		}
		if err := r.reread(ctx, c); err != nil {
			return err
		}
	}
}

// settle improves a decision with the server's answer to its dry run.
func (r *run) settle(ctx context.Context, c *Change, d *plan.Decision) error {
	if d.Writes == nil {
		return nil
	}
	answer, err := r.send(ctx, c, d.DryRun, true)
	if err != nil {
		return err
	}
	result, err := c.parse(answer.Body)
	if err != nil {
		return err
	}
	d.Settle(result)
	d.CheckSize(answer.Body, c.liveJSON)
	c.NotValidated = ""
	if !r.executed.Load() && d.Writes != nil {
		r.keepObject(c, answer.Body)
	}
	return nil
}

// judge handles the result of a dry run.
func (r *run) judge(c *Change, err error) {
	isMismatch := func(p Problem) bool { return p.Code == string(plan.Mismatch) }
	cause := r.prerequisitesOf(c, err)
	switch {
	case err == nil, r.options.SkipPreflight && !apierrors.IsInvalid(err): // sent only to find what --force replaces
	case r.options.Preview && kube.MissingRight(err) != "":
		c.NotValidated = "you may not " + kube.MissingRight(err)
	case slices.ContainsFunc(c.Problems, isMismatch) && kube.MissingRight(err) == "":
		c.NotValidated = "the server would not accept the manifest's values" // which adopt is not going to write
	case len(cause.changes) > 0 && !c.isDeletion() && c.Action != Replaced:
		c.late = cause.late
		r.postpone(c, cause.changes)
	default:
		c.NotValidated = "the server rejected it"
		r.reportFailure(c, err)
	}
}

// postpone leaves a change to be validated once its prerequisites are written.
func (r *run) postpone(c *Change, prerequisites []*Change) {
	c.waitsFor = prerequisites
	c.NotValidated = "it needs " + text.Few(namesOf(prerequisites), 2) + " first"
}

func namesOf(changes []*Change) []string {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = c.Ref.String()
	}
	return names
}
