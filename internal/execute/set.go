package execute

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/work"
)

// Set is the lock and the history of a plan's set. It reports its own failures, and
// returns false to stop the run.
type Set interface {
	Hold() *applyset.Hold
	Open(context.Context) bool   // before the first write to a member
	Forget(context.Context) bool // after the last member of a deleted set has gone
}

// setKeeper records on the parent where members are, and which tasks have run. It is safe
// for concurrent use.
type setKeeper struct {
	Set
	store   applyset.Store
	plan    *plan.Plan
	limiter *work.Limiter

	mutex    sync.Mutex
	hasEnded sets.Set[string] // the tasks whose end the run has seen
}

// open records where the run is about to put members, and forgets that the tasks have
// run which are about to run again.
func (k *setKeeper) open(ctx context.Context) plan.Problems {
	return k.update(ctx, func(r applyset.Record) applyset.Record {
		r.Scope = r.Scope.Union(k.plan.Set.Needed)
		tasks := sets.New[string]()
		for _, c := range plan.Filter(k.plan.Changes, (*plan.Change).IsTask) {
			tasks.Insert(c.TaskKey())
			if c.Runs && !k.hasEnded.Has(c.TaskKey()) {
				r = r.WithRun(c.TaskKey(), "")
			}
		}
		for key := range r.Runs {
			if k.plan.Set.CoversAll && !tasks.Has(key) {
				r = r.WithRun(key, "")
			}
		}
		return r
	})
}

// noteTaskEnd remembers a task that has completed, and forgets one that has failed. It
// does so after an interrupt too, and does nothing without a set.
func (k *setKeeper) noteTaskEnd(ctx context.Context, c *plan.Change, completed bool) plan.Problems {
	if k == nil {
		return nil
	}
	version := ""
	if completed {
		version = c.TaskVersion()
	}
	return k.update(context.WithoutCancel(ctx), func(r applyset.Record) applyset.Record {
		k.hasEnded.Insert(c.TaskKey())
		return r.WithRun(c.TaskKey(), version)
	})
}

// rememberRuns is for the tasks that nothing has waited for.
func (k *setKeeper) rememberRuns(ctx context.Context, tasks []*plan.Change) plan.Problems {
	return k.update(ctx, func(r applyset.Record) applyset.Record {
		for _, c := range tasks {
			r = r.WithRun(c.TaskKey(), c.TaskVersion())
		}
		return r
	})
}

// close forgets where no member is left. What another run has recorded since stays.
func (k *setKeeper) close(ctx context.Context) plan.Problems {
	if k.plan.Set.Ending == plan.RemoveParent {
		return k.problemsOf(k.Hold().Remove(ctx))
	}
	empty := k.stillVacant(ctx)
	return k.update(ctx, func(r applyset.Record) applyset.Record {
		r.Scope = r.Scope.Minus(empty)
		return r
	})
}

// stillVacant looks again where the plan expected no member to be left. One may have
// been spared since, or added by a run that had no need to change the record. If it
// cannot look, nothing is forgotten, which costs a later run only a request.
func (k *setKeeper) stillVacant(ctx context.Context) applyset.Scope {
	vacated := k.plan.Set.Vacated
	resources := k.plan.Set.Resources
	if vacated.Namespaces.Len() == 0 {
		resources = slices.DeleteFunc(slices.Clone(resources), func(r kube.Resource) bool { return !vacated.Kinds.Has(r.Type()) })
	}
	labelled, err := k.store.Kube.ListMetadata(ctx, resources, k.plan.Set.Namespaces, k.store.MemberSelector(), k.limiter)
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

func (k *setKeeper) update(ctx context.Context, update func(applyset.Record) applyset.Record) plan.Problems {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.problemsOf(k.Hold().Update(ctx, update))
}

func (k *setKeeper) problemsOf(err error) plan.Problems {
	if err == nil {
		return nil
	}
	return plan.Problems{explain.While(k.store.Doing("writing"), err)}
}
