package execute

import (
	"context"
	"slices"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/work"
)

// setKeeper writes the set's parent. Its steps never run side by side.
type setKeeper struct {
	store   applyset.Store
	plan    *plan.Set
	parent  *object.Live // as last seen
	limiter *work.Limiter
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
	empty := k.stillVacant(ctx)
	return k.update(ctx, func(recorded applyset.Scope) applyset.Scope { return recorded.Minus(empty) })
}

// stillVacant looks again where the plan expected no member to be left. One may have
// been spared since, or added by a run that had no need to change the record. If it
// cannot look, nothing is forgotten, which costs a later run only a request.
func (k *setKeeper) stillVacant(ctx context.Context) applyset.Scope {
	vacated := k.plan.Vacated
	resources := k.plan.Resources
	if vacated.Namespaces.Len() == 0 {
		resources = slices.DeleteFunc(slices.Clone(resources), func(r kube.Resource) bool { return !vacated.Kinds.Has(kube.Target{Resource: r}.ID().Type()) })
	}
	labelled, err := k.store.Kube.ListMetadata(ctx, resources, k.plan.Namespaces, k.store.MemberSelector(), k.limiter)
	if err != nil {
		return applyset.ScopeOf()
	}
	var members []object.ID
	for _, m := range labelled {
		if state, _ := m.Live.Marks.StateOf(m.ID()); state != nil && !m.Live.Terminating {
			members = append(members, m.ID())
		}
	}
	return vacated.Minus(applyset.ScopeOf(members...))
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
