package applyset

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// ErrMoved means that another run has written the parent since this one planned on it.
var ErrMoved = errors.New("another run has written to the set since the plan")

// Hold is one run's access to a parent, with the lock or without. Every write of the run
// to the parent goes through it. It is safe for concurrent use.
//
// client-go's leader election cannot do this job: the lock has to be taken on the very
// version that was planned on, and in the same write as the record.
type Hold struct {
	store Store
	// MayVanish is for a run that may delete the parent along with its Namespace.
	MayVanish bool

	safeUntil atomic.Pointer[time.Time] // nil without the lock

	mutex  sync.Mutex
	parent *object.Live // as last seen
	id     string       // of the lock, while it is held
}

// NewHold starts from the parent as planned on, which is nil if it was absent.
func NewHold(store Store, parent *object.Live) *Hold { return &Hold{store: store, parent: parent} }

// Parent returns the parent as last seen.
func (h *Hold) Parent() *object.Live {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.parent
}

// IsLocked reports whether the run has taken the lock, and not given it back.
func (h *Hold) IsLocked() bool { return h.safeUntil.Load() != nil }

// Lock takes the lock and updates the record in one write. It returns [ErrMoved] unless
// the parent is still as last seen, so the caller must have found that version free.
func (h *Hold) Lock(ctx context.Context, lock Lock, update func(Record) Record) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	free, sent := h.parent, time.Now()
	lock.Since, lock.Seconds = sent.UTC().Truncate(time.Second), int(lease.Seconds())
	parent, err := h.store.change(ctx, free, func(parent *object.Live, r Record) (*Record, error) {
		switch {
		case r.Lock != nil && r.Lock.ID == lock.ID: // only the answer was lost
			return nil, nil
		case parent != free:
			return nil, ErrMoved
		}
		r = update(r)
		r.Lock = &lock
		return &r, nil
	})
	h.parent = parent
	if err == nil {
		h.id = lock.ID
		h.noteRenewal(sent)
	}
	return err
}

// AwaitLock takes the lock as soon as it is free.
func (h *Hold) AwaitLock(ctx context.Context, lock Lock, patience Patience) error {
	for {
		parent, err := h.store.AwaitFree(ctx, h.Parent(), patience)
		if err != nil {
			return err
		}
		h.mutex.Lock()
		h.parent = parent
		h.mutex.Unlock()
		err = h.Lock(ctx, lock, func(r Record) Record { return r })
		if !errors.Is(err, ErrMoved) {
			return err
		}
	}
}

// Update changes the record. It returns [kube.ErrFenced] if the lock has gone to another run.
func (h *Hold) Update(ctx context.Context, update func(Record) Record) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.update(ctx, update)
}

func (h *Hold) update(ctx context.Context, update func(Record) Record) (err error) {
	// The write is conditional on a version that has our lock, so it needs no fence.
	h.parent, err = h.store.change(kube.WithFence(ctx, nil), h.parent, func(parent *object.Live, r Record) (*Record, error) {
		switch {
		case parent == nil && h.MayVanish:
			return nil, nil
		case h.id != "" && (r.Lock == nil || r.Lock.ID != h.id):
			return nil, kube.ErrFenced
		}
		return new(update(r)), nil
	})
	return err
}

// KeepAlive renews the lock, whenever it is held, until ctx ends.
func (h *Hold) KeepAlive(ctx context.Context) {
	for kube.Sleep(ctx, time.Second) == nil {
		_ = h.renewUnlessSafeFor(ctx, lease/3) // the fence reports a failure that matters
	}
}

// Fence returns nil if no other run can have taken the lock. If the last renewal is too
// old to know that, as after an outage or a pause, it takes a new one to find out.
func (h *Hold) Fence(ctx context.Context) error { return h.renewUnlessSafeFor(ctx, 0) }

func (h *Hold) renewUnlessSafeFor(ctx context.Context, d time.Duration) error {
	isSafe := func() bool {
		until, then := h.safeUntil.Load(), time.Now().Add(d)
		// The monotonic clock stands still while a laptop sleeps, and the wall clock can be set back.
		return until == nil || then.Before(*until) && then.Round(0).Before(*until)
	}
	if isSafe() {
		return nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if isSafe() {
		return nil
	}
	sent := time.Now()
	err := h.update(ctx, func(r Record) Record {
		r.Lock.Renewals++
		return r
	})
	if err == nil {
		h.noteRenewal(sent)
	}
	return err
}

// noteRenewal leaves a third of the lease for a write that starts in time to arrive.
func (h *Hold) noteRenewal(sent time.Time) { h.safeUntil.Store(new(sent.Add(lease * 2 / 3))) }

// Unlock gives the lock back, if it is held, and updates the record in the same write.
func (h *Hold) Unlock(ctx context.Context, update func(Record) Record) (err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.id == "" {
		return nil
	}
	if err := h.checkLock(); err != nil {
		return err
	}
	planned := h.parent
	h.parent, err = h.store.change(kube.WithFence(ctx, nil), planned, func(parent *object.Live, r Record) (*Record, error) {
		if r.Lock == nil || r.Lock.ID != h.id { // an answer was lost, or the lock was after the last write
			return nil, nil
		}
		r = update(r)
		r.Lock = nil
		return &r, nil
	})
	h.forgetLock()
	return err
}

func (h *Hold) checkLock() error {
	if lock := LockOn(h.parent); lock != nil && lock.ID == h.id || h.parent == nil && h.MayVanish {
		return nil
	}
	return kube.ErrFenced
}

func (h *Hold) forgetLock() {
	h.id = ""
	h.safeUntil.Store(nil)
}

// Remove removes the parent, and the lock with it.
func (h *Hold) Remove(ctx context.Context) error {
	if err := h.Fence(ctx); err != nil {
		return err
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	err := h.store.Remove(kube.WithFence(ctx, nil), h.parent)
	if err == nil {
		h.parent = nil
		h.forgetLock()
	}
	return err
}
