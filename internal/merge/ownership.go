package merge

import (
	"errors"
	"slices"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// Ownership is whose an existing object is.
type Ownership int

// The owners.
const (
	Stranger Ownership = iota // it has no state of kapply's that names it
	OtherSet                  // it is kapply's, in another set than the run's
	Ours
)

// OwnershipOf judges the marks on the object id for a run in set, which may be "".
func OwnershipOf(id object.ID, marks object.Marks, set string) (Ownership, *object.State, error) {
	state, err := marks.StateOf(id)
	switch {
	case errors.Is(err, object.ErrDamagedState):
		return Stranger, nil, nil
	case state == nil:
		return Stranger, nil, err
	case set != "" && marks.Set != "" && marks.Set != set:
		return OtherSet, state, nil
	}
	return Ours, state, nil
}

// checkOwnership reports whether planning can go on. It does after a refusal, so
// that the user sees what lifting it would change.
func (j *job) checkOwnership() bool {
	if j.live == nil {
		return true
	}
	owner, state, err := OwnershipOf(j.manifest.ID, j.live.Marks, j.policy.Set)
	if err != nil {
		j.fail(Invalid, nil, err.Error(), "upgrade kapply")
		return false
	}
	if j.live.Terminating && (!j.policy.Replace || owner != Ours || !IsReplaceable(j.manifest.ID)) {
		j.fail(Terminating, nil, "it is being deleted", "wait until it is gone, then run again; if it stays, look at its finalizers")
		return false
	}
	j.state, j.Takeover = state, owner != Ours
	if j.Takeover {
		j.warnOfOtherTools()
	}
	switch {
	case owner == Ours, j.policy.Upsert:
	case owner == OtherSet:
		j.refuse(Foreign, nil, "it belongs to another set", "--upsert moves it into this one", "--upsert")
	case j.policy.Adopt, j.isSpareServiceAccount():
	case j.lostItsState():
		j.refuse(Foreign, nil, "it has kapply's label but no usable "+object.AnnotationState+" annotation, as after `kubectl rollout undo`; its recorded ignore rules may be lost",
			"take it back with `kapply adopt --ignore PATH`, naming those paths again")
	default:
		j.refuse(Foreign, nil, "it exists and is not kapply's"+writtenBy(j.live),
			"`kapply adopt` takes it as it is; --upsert takes it and overwrites it", "--upsert")
	}
	return true
}

// lostItsState tells a former object of ours from a child that a controller
// copied the label to.
func (j *job) lostItsState() bool {
	_, err := j.live.Marks.StateOf(j.manifest.ID)
	isChild := j.live.Owners() != nil || j.manifest.ID.Type() == "Endpoints"
	return j.live.Marks.Managed != "" && (j.live.Marks.State == "" || err != nil) && !isChild
}

// isSpareServiceAccount recognises the account that a controller puts into each
// new Namespace. A run that was killed leaves it untouched in a Namespace of ours.
func (j *job) isSpareServiceAccount() bool {
	if j.manifest.ID.Type() != object.ServiceAccount || j.manifest.ID.Name != "default" {
		return false
	}
	untouched := len(j.live.Content) == len([]string{"apiVersion", "kind", "metadata"}) && len(managersOf(j.live)) == 0
	return j.manifest.NamespaceIsNew || j.manifest.NamespaceIsOurs && untouched
}

func writtenBy(live *object.Live) string {
	if managers := managersOf(live); len(managers) > 0 {
		return " (written by " + text.Few(managers, 3) + ")"
	}
	return ""
}

func managersOf(live *object.Live) []string {
	entries, _ := live.ManagedFields() // unreadable entries are reported where they matter
	var managers []string
	for _, entry := range entries {
		if entry.Subresource != "status" && !slices.Contains(managers, entry.Manager) {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

func (j *job) recordedManager() string {
	if j.state == nil {
		return j.policy.Manager
	}
	return j.state.Manager
}
