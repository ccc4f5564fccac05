package execute

import (
	"context"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// setKeeper writes the set's parent. Its steps never run side by side.
type setKeeper struct {
	store  applyset.Store
	plan   *plan.Set
	parent *object.Live // as last seen
}

// open records where the run is about to put members.
func (k *setKeeper) open(ctx context.Context) plan.Problems {
	return k.update(ctx, func(recorded applyset.Scope) applyset.Scope { return recorded.Union(k.plan.Needed) })
}

// close forgets where no member is left. What another run has recorded since stays.
func (k *setKeeper) close(ctx context.Context) plan.Problems {
	if k.plan.Ending == plan.RemoveParent {
		return k.problemsOf(k.store.Remove(ctx, k.parent))
	}
	return k.update(ctx, func(recorded applyset.Scope) applyset.Scope { return recorded.Minus(k.plan.Vacated) })
}

func (k *setKeeper) update(ctx context.Context, update func(applyset.Scope) applyset.Scope) plan.Problems {
	parent, err := k.store.UpdateScope(ctx, k.parent, update)
	k.parent = parent
	return k.problemsOf(err)
}

func (k *setKeeper) problemsOf(err error) plan.Problems {
	if err == nil {
		return nil
	}
	return plan.Problems{explain.While(k.store.Doing("writing"), err)}
}
