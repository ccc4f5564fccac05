package execute

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
)

// Outcome is what became of a change.
type Outcome string

// The outcomes.
const (
	NotAttempted Outcome = "not-attempted"
	Done         Outcome = "done"
	Failed       Outcome = "failed"
	Uncertain    Outcome = "uncertain" // it was sent, and the cluster could not tell what came of it
)

// Result is what became of one change.
type Result struct {
	// Change is the plan's, with what the run has learnt: a later check, another
	// action if someone else made the same change, and further problems.
	Change  *plan.Change
	Outcome Outcome
	At      time.Time // when it was done
}

// Results is what became of a plan.
type Results struct {
	Changes  []Result      // in the order of the plan's
	Problems plan.Problems // of no one change, beside the plan's own
}

// Fatal returns the error that ended the run, if one did.
func (r Results) Fatal() error {
	err := r.Problems.Fatal()
	for _, result := range r.Changes {
		err = cmp.Or(err, result.Change.Problems.Fatal())
	}
	return err
}

// ledger collects the results while steps run side by side.
type ledger struct {
	mutex     sync.Mutex
	results   Results
	indexOf   map[object.ID]int
	onOutcome func(index int, result Result)
}

func newLedger(p *plan.Plan, onOutcome func(int, Result)) *ledger {
	l := &ledger{results: Results{Changes: make([]Result, len(p.Changes))}, indexOf: map[object.ID]int{}, onOutcome: onOutcome}
	for i, c := range p.Changes {
		l.results.Changes[i] = Result{Change: c, Outcome: NotAttempted}
		if c.Action.Writes() {
			l.indexOf[c.ID] = i
		} else {
			l.record(i, Result{Change: c, Outcome: Done})
		}
	}
	return l
}

func (l *ledger) result(i int) Result {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.results.Changes[i]
}

func (l *ledger) changes(indexes []int) []*plan.Change {
	changes := make([]*plan.Change, len(indexes))
	for n, i := range indexes {
		changes[n] = l.result(i).Change
	}
	return changes
}

// record takes the result of a step that worked on one change.
func (l *ledger) record(i int, result Result) status {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	result.At = time.Now()
	l.results.Changes[i] = result
	if result.Outcome != NotAttempted {
		l.onOutcome(i, result)
	}
	return statusOf(result.Change.Problems)
}

// revise takes what a step has learnt of changes whose outcomes stay as they are.
func (l *ledger) revise(indexes []int, changes []*plan.Change) status {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	worst := succeeded
	for n, i := range indexes {
		l.results.Changes[i].Change = changes[n]
		worst = max(worst, statusOf(changes[n].Problems))
	}
	return worst
}

func (l *ledger) report(problems ...plan.Problem) status {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.results.Problems = slices.Concat(l.results.Problems, problems)
	return statusOf(problems)
}

func statusOf(problems plan.Problems) status {
	switch {
	case problems.Fatal() != nil:
		return aborted
	case problems.Blocks():
		return failed
	}
	return succeeded
}

// writtenAt returns when the last of some objects was written, or false if one is
// still to be.
func (l *ledger) writtenAt(ids []object.ID) (last time.Time, written bool) {
	for _, id := range ids {
		i, isWritten := l.indexOf[id]
		if !isWritten {
			continue
		}
		result := l.result(i)
		if result.Outcome != Done {
			return time.Time{}, false
		}
		last = later(last, result.At)
	}
	return last, true
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// remainder returns the plan with the changes as they now stand, and which are done.
// No step may be running.
func (l *ledger) remainder(p plan.Plan) (*plan.Plan, map[int]bool) {
	p.Changes = make([]*plan.Change, len(p.Changes))
	done := map[int]bool{}
	for i, result := range l.results.Changes {
		p.Changes[i], done[i] = result.Change, result.Outcome == Done
	}
	return &p, done
}
