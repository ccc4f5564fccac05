package execute

import (
	"context"

	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/remote"
)

func (w writer) delete(ctx context.Context, c *plan.Change) Result {
	o := w.Open(c)
	err := deleteAsPlanned(ctx, o, func(fresh *object.Live) error {
		planned := c.ParseLive()
		if fresh.Marks.Set != planned.Marks.Set || fresh.IsProtected() != planned.IsProtected() || o.DecideOn(fresh).Blocks() {
			return explain.ChangedError{Message: "its marks changed since the plan, so it was not deleted", Hint: "run again"}
		}
		return nil
	})
	return conclude(ctx, o, err, isDeleted)
}

func isDeleted(ctx context.Context, o *remote.Object) (bool, error) {
	live, err := o.Peek(ctx, kube.MetadataOnly)
	return live == nil || live.Terminating || live.UID != o.Change.UID, err
}

// deleteAsPlanned deletes the very object that was planned on, at most once. If that
// has changed since, it goes on only if stillAllowed agrees.
func deleteAsPlanned(ctx context.Context, o *remote.Object, stillAllowed func(*object.Live) error) error {
	return kube.RetryOnChange(o.Change.Target, func(changed bool) error {
		if !changed {
			return o.Delete(ctx, o.Change.ParseLive())
		}
		fresh, err := o.Peek(ctx, kube.Whole)
		switch {
		case err != nil, fresh == nil:
			return err
		case fresh.UID != o.Change.UID && o.Uncertain: // the lost request has deleted it
			return nil
		case fresh.UID != o.Change.UID:
			return explain.ChangedError{Message: "another object has taken its name since the plan, and was not deleted", Hint: "run again"}
		case fresh.Terminating:
			return nil
		}
		if err := stillAllowed(fresh); err != nil {
			return err
		}
		return o.Delete(ctx, fresh)
	})
}
