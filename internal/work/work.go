// Package work runs tasks concurrently, bounded both in number and in the bytes
// of JSON that they have in hand.
package work

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// capacity bounds the JSON in flight. Decoded, and beside its live and merged
// versions, an object takes some twenty times its size.
const capacity = 3 << 19

// Limiter is a bound that several groups can share. A task must not wait for
// another task of the same Limiter.
type Limiter struct {
	slots    *semaphore.Weighted
	smallest int
	idle     chan func() // goroutines that have ended a task listen here for a moment
}

// NewLimiter allows up to tasks at once, and fewer when they are large.
func NewLimiter(tasks int) *Limiter {
	return &Limiter{semaphore.NewWeighted(capacity), max(capacity/tasks, 1), make(chan func())}
}

// Group is tasks that are waited for together.
type Group struct {
	limiter *Limiter
	running sync.WaitGroup
}

// Group returns an empty group under the limiter.
func (l *Limiter) Group() *Group { return &Group{limiter: l} }

// Go starts a task of size bytes when there is room. If ctx ends first, the task
// never runs.
func (g *Group) Go(ctx context.Context, size int, task func()) {
	weight := int64(min(max(size, g.limiter.smallest), capacity))
	if g.limiter.slots.Acquire(ctx, weight) != nil {
		return
	}
	g.running.Add(1)
	counted := func() {
		defer g.running.Done()
		defer g.limiter.slots.Release(weight)
		task()
	}
	select {
	case g.limiter.idle <- counted:
	default:
		go g.limiter.serve(counted)
	}
}

// serve stays for further tasks. With a new goroutine for each, growing its stack
// for the parsers' recursion took 7% of the time.
func (l *Limiter) serve(task func()) {
	const patience = 100 * time.Millisecond
	timer := time.NewTimer(patience)
	for {
		task()
		timer.Reset(patience)
		select {
		case task = <-l.idle:
		case <-timer.C:
			return
		}
	}
}

// Wait returns when every task that was started has ended.
func (g *Group) Wait() { g.running.Wait() }
