package applyset

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/object"
)

// Outcome is how the run of a revision ended.
type Outcome string

// The outcomes.
const (
	Running     Outcome = "running" // or its run has died, and no other has come since
	Succeeded   Outcome = "succeeded"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// Revision is the summary of one run that wrote to a set.
type Revision struct {
	Number   int               `json:"number"`
	Time     time.Time         `json:"time"`
	User     string            `json:"user,omitempty"`
	Command  string            `json:"command"`
	Restores int               `json:"restores,omitzero"` // the revision that a rollback went to
	Outcome  Outcome           `json:"outcome"`
	Counts   map[string]int    `json:"counts,omitempty"` // by action
	Notes    map[string]string `json:"notes,omitempty"`
	Install  bool              `json:"install,omitzero"` // Helm's install-only hooks were due
	Partial  bool              `json:"partial,omitzero"` // its manifests are not known to be the whole set
	Flags    Flags             `json:"flags,omitzero"`
	Chunks   []string          `json:"chunks,omitempty"` // none if its manifests are not stored
}

// Flags is what a run was told that shapes its objects, beside their policy.
type Flags struct {
	Ignore     []string `json:"ignore,omitempty"`
	Manager    string   `json:"manager,omitempty"`
	Validation string   `json:"validation,omitempty"`
}

// History is a set's revisions, oldest first. Its methods leave it as it is.
type History []Revision

// Latest returns the zero revision if there is none.
func (h History) Latest() Revision {
	if len(h) == 0 {
		return Revision{}
	}
	return h[len(h)-1]
}

// Find returns a revision by its number.
func (h History) Find(number int) (Revision, bool) {
	return h.last(func(r Revision) bool { return r.Number == number })
}

// Before returns the revisions that are older than one.
func (h History) Before(number int) History {
	return h.Without(func(r Revision) bool { return r.Number >= number })
}

// LastSuccess returns the newest revision that succeeded.
func (h History) LastSuccess() (Revision, bool) {
	return h.last(func(r Revision) bool { return r.Outcome == Succeeded })
}

func (h History) last(match func(Revision) bool) (Revision, bool) {
	for _, r := range slices.Backward(h) {
		if match(r) {
			return r, true
		}
	}
	return Revision{}, false
}

// Without returns the revisions that do not match.
func (h History) Without(match func(Revision) bool) History {
	return slices.DeleteFunc(slices.Clone(h), match)
}

// With returns the history with a revision as its latest, in place of any of that number.
// An older one that is still running has died, since it no longer has the lock.
func (h History) With(latest Revision) History {
	older := h.Before(latest.Number)
	for i := range older {
		if older[i].Outcome == Running {
			older[i].Outcome = Interrupted
		}
	}
	return append(older, latest)
}

// Trimmed keeps the newest revisions, as far as they fit on a parent, and the last
// successful one.
func (h History) Trimmed(keep int) History {
	const room = 128 << 10 // half of what all annotations may take
	success, _ := h.LastSuccess()
	for keep = min(keep, len(h)); keep > 0; keep-- {
		oldest := h[len(h)-keep].Number
		kept := h.Without(func(r Revision) bool { return r.Number < oldest && r.Number != success.Number })
		if keep == 1 || len(object.Encode(kept)) <= room {
			return kept
		}
	}
	return nil
}

// Chunks returns the names of all that the revisions need.
func (h History) Chunks() sets.Set[string] {
	chunks := sets.New[string]()
	for _, r := range h {
		chunks.Insert(r.Chunks...)
	}
	return chunks
}
