package applyset

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

const (
	annotationLock = "kapply/lock"

	// lease is how long a lock lasts without being renewed. Each party counts it on its own
	// clock, so the clocks need not agree.
	lease = 15 * time.Second
)

// Lock is a run's claim on a set. docs/stored-format.md is its specification.
type Lock struct {
	ID       string    `json:"id"` // random, and of one run alone
	User     string    `json:"user,omitempty"`
	Host     string    `json:"host,omitempty"`
	Job      string    `json:"job,omitempty"`
	Since    time.Time `json:"since"`
	Seconds  int       `json:"seconds"` // of its lease
	Renewals int       `json:"renewals"`
}

// LockOn returns nil if the parent is absent or has no lock. One that cannot be read
// still counts, and expires like any other.
func LockOn(parent *object.Live) *Lock {
	if parent == nil || parent.Annotation(annotationLock) == "" {
		return nil
	}
	lock, err := object.Unmarshal[Lock]([]byte(parent.Annotation(annotationLock)))
	if err != nil {
		return &Lock{Seconds: int(lease.Seconds())}
	}
	return &lock
}

// String names the holder: "ci on runner-7 since 2026-01-02T15:04:05Z".
func (l Lock) String() string {
	holder := fmt.Sprintf("%s on %s since %s", cmp.Or(l.User, "someone"), cmp.Or(l.Host, "an unknown host"), l.Since.Format(time.RFC3339))
	if l.Job != "" {
		holder += " (" + l.Job + ")"
	}
	return holder
}

// LockedError is a lock that was still held when the time to wait for it was up.
type LockedError struct {
	Parent Parent
	Lock   Lock
}

func (e *LockedError) Error() string {
	return fmt.Sprintf("the set %s is locked by %s; run again later, or raise --lock-timeout", e.Parent.Describe(), e.Lock)
}

// Patience is how a run waits for a lock.
type Patience struct {
	Until  time.Time
	OnWait func(Lock) // called once for each holder
}

// AwaitFree returns the parent once it has no lock, or one whose lease has run out.
func (s Store) AwaitFree(ctx context.Context, parent *object.Live, patience Patience) (*object.Live, error) {
	const pollInterval = 500 * time.Millisecond
	var seen *Lock
	var seenAt, askedAt time.Time
	for {
		lock := LockOn(parent)
		switch {
		case lock == nil:
			return parent, nil
		case seen == nil || seen.ID != lock.ID || seen.Renewals != lock.Renewals:
			seenAt = time.Now()
		case askedAt.Sub(seenAt) >= min(time.Duration(lock.Seconds)*time.Second, lease):
			return parent, nil
		}
		if !time.Now().Before(patience.Until) {
			return nil, &LockedError{s.Parent, *lock}
		}
		if seen == nil || seen.ID != lock.ID {
			patience.OnWait(*lock)
		}
		seen = lock
		err := kube.Sleep(ctx, pollInterval)
		if err != nil {
			return nil, err
		}
		askedAt = time.Now() // a slow answer says nothing of the time that it took
		parent, err = s.Read(ctx)
		if err != nil {
			return nil, err
		}
	}
}
