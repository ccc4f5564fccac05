package merge

import (
	"slices"

	"github.com/kapply/kapply/internal/object"
)

// marks returns the marks to write.
func (d *draft) marks() object.Marks {
	marks := object.Marks{Managed: "true", Set: d.policy.Set, State: string(object.Encode(d.nextState))}
	if marks.Set == "" && d.live != nil {
		marks.Set = d.live.Marks.Set
	}
	if d.Mode == object.ClientSide {
		marks.LastApplied = d.encodedRecord
	}
	return marks
}

// marksAreStale reports whether the marks need a write of their own. A difference
// that ignored paths explain does not: --ignore must not cause a write.
func (d *draft) marksAreStale() bool {
	marks, next := d.marks(), d.nextState
	if len(d.ignorer.inForce) > 0 {
		next.Digest = d.state.Digest
	}
	if marks.Managed != d.live.Marks.Managed || marks.Set != d.live.Marks.Set || !slices.Equal(object.Encode(next), object.Encode(*d.state)) {
		return true
	}
	return d.Mode == object.ClientSide && marks.LastApplied != d.live.Marks.LastApplied &&
		!object.Equal(d.ignorer.withoutIgnored(d.lastApplied()), d.record)
}
