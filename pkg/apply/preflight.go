package apply

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/text"
)

// maxReplans bounds how often an object that keeps moving is read again.
const maxReplans = 10

// preflight sends each write as a dry run. That includes the refused ones, so
// that the user learns in one run what lifting the refusal would meet.
func (r *run) preflight(ctx context.Context) {
	changes := r.where(func(c *Change) bool { return c.Action.Writes() })
	for _, c := range changes {
		c.NotValidated = "no dry run was sent"
		if (!r.options.SkipPreflight || r.options.Preview) && c.manifest.MayNotFit() && !c.isDeletion() {
			d := r.decide(c)
			d.CheckSize(object.Encode(d.After), c.liveJSON)
			r.record(c, d)
		}
	}
	changes = filter(changes, func(c *Change) bool {
		// Only a dry run can find what is to be replaced.
		return !c.failed() && (!r.options.SkipPreflight || r.options.Force && !r.options.Preview && c.live.exists() && !c.isDeletion())
	})
	r.begin(Checking, len(changes))
	r.each(ctx, changes, func(c *Change) {
		defer r.tick()
		if c.unserved && !c.isDeletion() {
			r.postpone(c, r.definitionOf(c))
			return
		}
		r.judge(c, r.dryRun(ctx, c))
		if crd := r.definitionOf(c); !c.blocked() && (c.Action == Created || c.Action == Configured) && len(crd) > 0 && c.waitsFor == nil {
			c.waitsFor = crd // it has passed the old schema; the new one may differ
		}
	})
	r.noteChanging()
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
	if len(prerequisites) == 0 { // its CRD is there already, but not established
		prerequisites = []*Change{r.definitions[c.id().GroupKind()].change}
	}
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

// send makes one write, or its dry run, and passes on the server's warnings.
func (r *run) send(ctx context.Context, c *Change, w plan.Write, dryRun bool) (kube.Answer, error) {
	options := kube.WriteOptions{Manager: r.options.FieldManager, Validation: string(r.options.Validation), DryRun: dryRun}
	if !dryRun && !r.options.KeepObjects {
		options.Form = kube.MetadataOnly
	}
	write := r.kube.Apply
	switch w.Method {
	case plan.Post:
		write = r.kube.Create
	case plan.MergePatch:
		write = r.kube.Patch
	}
	answer, err := write(ctx, c.target, w.Body(), options)
	r.reportWarnings(c, answer.Warnings)
	return answer, err
}
