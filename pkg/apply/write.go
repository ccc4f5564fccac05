package apply

import (
	"context"
	"errors"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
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
	return r.outcomeOf(ctx, c, err, uncertain, func(ctx context.Context) (bool, error) { return r.hasLanded(ctx, c) })
}

// hasLanded reports whether the cluster shows a write whose answer was lost. A new
// object is known by its marks, even if a controller has changed it since.
func (r *run) hasLanded(ctx context.Context, c *Change) (bool, error) {
	d, err := r.replan(ctx, c)
	marksTell := c.id().Type() != object.Secret || c.Mode == ClientSide // such a Secret has no digest
	if _, moved := errors.AsType[movedError](err); !moved || c.Action != Created || !marksTell {
		return err == nil && d.Writes == nil, err
	}
	data, err := r.kube.Get(ctx, c.target, kube.MetadataOnly)
	live, _ := c.parse(data)
	sent, _ := object.ParseLive(r.decide(c).Writes[0].Body())
	return live != nil && live.Marks == sent.Marks, err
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
