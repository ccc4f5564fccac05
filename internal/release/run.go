package release

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/execute"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/plan"
)

// Watcher follows a run, which may carry out other plans than the one that it was given.
type Watcher struct {
	// Replanned is given the plan that takes the place of the first, because another run
	// got to the set before this one. An error ends the run.
	Replanned func(*plan.Plan) error
	// RollingBack is given the plan that undoes a failed run.
	RollingBack func(*plan.Plan) error
	// Events returns where the latest plan reports to, and Ended is given what became of it.
	Events func() execute.Events
	Ended  func(results execute.Results, revision int)
}

// Run carries out a plan of this request's, which has no error and no refusal. It returns
// an error only if it is not among the results.
func (r Request) Run(ctx context.Context, p *plan.Plan, watcher Watcher) error {
	if p.Set == nil {
		watcher.Ended(execute.Run(ctx, r.Kube, p, nil, watcher.Events()), 0)
		return nil
	}
	hold := applyset.NewHold(r.store(), p.Set.Live)
	hold.MayVanish = r.Options.Operation.Deletes()
	// The lock outlives an interrupt, as the writes in flight do.
	alive, letGo := context.WithCancel(context.WithoutCancel(ctx))
	defer letGo()
	go hold.KeepAlive(alive)

	s := session{Request: r, watcher: watcher, hold: hold, holder: sync.OnceValue(func() applyset.Lock { return newLock(ctx, r.Kube) })}
	err := s.run(kube.WithFence(ctx, hold.Fence), p)
	// If a plan has ended, it has given the lock back or said why not. Otherwise the lock expires.
	_ = hold.Unlock(alive, func(record applyset.Record) applyset.Record { return record })
	return err
}

// session is one run's time with a set.
type session struct {
	Request
	watcher Watcher
	hold    *applyset.Hold
	holder  func() applyset.Lock
}

func (s session) run(ctx context.Context, p *plan.Plan) error {
	rollBack, err := s.carryOut(ctx, p)
	if errors.Is(err, applyset.ErrMoved) {
		if err := s.hold.AwaitLock(ctx, s.holder(), s.patience()); err != nil {
			return s.explainLock(err)
		}
		rollBack, err = s.planAndCarryOut(ctx, s.Request, s.watcher.Replanned)
	}
	if rollBack {
		_, err = s.planAndCarryOut(ctx, s.undoing(), s.watcher.RollingBack)
	}
	return err
}

func (s session) explainLock(err error) error {
	if _, isLocked := errors.AsType[*applyset.LockedError](err); isLocked {
		return err
	}
	return explain.While(s.store().Doing("locking"), err).Err()
}

func (s session) planAndCarryOut(ctx context.Context, r Request, accept func(*plan.Plan) error) (rollBack bool, err error) {
	p, err := r.planOn(ctx, s.hold.Parent(), nil)
	if err == nil {
		err = accept(p)
	}
	if err != nil {
		return false, err
	}
	return s.carryOut(ctx, p)
}

// undoing returns the rollback that follows a failure. No loss of data is allowed in it,
// since nobody has seen its plan.
func (s session) undoing() Request {
	r, o := s.Request, *s.Options
	o.Rollback, o.RollbackOnFailure, o.Restores = true, false, 0
	o.Selector, o.MaxPrune, o.Approved, o.AllowDataLoss, o.Merge.Drift = labels.Everything(), nil, nil, false, nil
	r.Options, r.Objects = &o, nil
	return r
}

// carryOut runs one plan as one revision. It keeps the lock if a rollback is to follow.
func (s session) carryOut(ctx context.Context, p *plan.Plan) (rollBack bool, err error) {
	recorder := &recorder{plan: p, hold: s.hold, archive: s.archive(), holder: s.holder, isNeeded: needsLock(withoutOwnLock(p, s.hold))}
	// The parent cannot be written before its Namespace, so then the plan's graph opens the set.
	if !p.NewNamespaces().Has(p.Options.Parent.Namespace) {
		recorder.Open(ctx)
	}
	var results execute.Results
	if recorder.err == nil {
		results = execute.Run(ctx, s.Kube, p, recorder, s.watcher.Events())
	}
	if errors.Is(recorder.err, applyset.ErrMoved) {
		return false, recorder.err
	}
	outcome := outcomeOf(ctx, results, recorder.err)
	if outcome == applyset.Failed && p.Options.RollbackOnFailure {
		rollBack = recorder.canRollBack()
	}
	recorder.finish(context.WithoutCancel(ctx), outcome, results, rollBack)
	results.Problems = slices.Concat(results.Problems, recorder.problems)
	s.watcher.Ended(results, recorder.revision.Number)
	return rollBack && !recorder.problems.Fails(), nil
}

// withoutOwnLock keeps this run's lock from being taken for a dead one's.
func withoutOwnLock(p *plan.Plan, hold *applyset.Hold) *plan.Plan {
	if !hold.IsLocked() {
		return p
	}
	own, set := *p, *p.Set
	set.Record.Lock, own.Set = nil, &set
	return &own
}

func outcomeOf(ctx context.Context, results execute.Results, err error) applyset.Outcome {
	switch {
	case ctx.Err() != nil:
		return applyset.Interrupted
	case err != nil, results.Problems.Blocks(), slices.ContainsFunc(results.Changes, func(r execute.Result) bool { return r.Change.Problems.Blocks() }):
		return applyset.Failed
	}
	return applyset.Succeeded
}
