package merge

import (
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/object"
)

// adoptInPlace takes the object with one patch that has marks and managedFields
// and no value, in either mode.
func (j *job) adoptInPlace(m *merger) {
	entries := j.handover(m)
	j.Writes = []Write{j.guarded(MergePatch, withManagedFields(j.patchTo(j.Before, j.marks()), entries))}
	// The dry run has the edits, so that the server can say which are real.
	j.DryRun = j.guarded(MergePatch, withManagedFields(j.patchTo(j.After, j.marks()), entries))
	for _, e := range m.edits {
		for _, change := range e.changes() {
			j.refuseMismatch(change)
		}
	}
}

func (j *job) refuseMismatch(change fieldpath.Change) {
	// An absent map is reported by its keys, so that ignoring them hides no more.
	if entries, ok := change.New.(object.Map); ok && change.Old == nil && len(entries) > 0 && !change.Path[len(change.Path)-1].IsItem {
		for _, inner := range fieldpath.Compare(change.Path, object.Map{}, entries) {
			j.refuseMismatch(inner)
		}
		return
	}
	message := fmt.Sprintf("%s differs from the manifest", change.Path)
	live, liveOK := j.show(change.Old)
	want, wantOK := j.show(change.New)
	switch {
	case change.Old == nil:
		message = fmt.Sprintf("%s is in the manifest but not in the cluster", change.Path)
	case liveOK && wantOK:
		message = fmt.Sprintf("%s is %s in the cluster and %s in the manifest", change.Path, live, want)
	}
	j.refuse(Mismatch, change.Path, message, "--ignore keeps the live value from now on; --upsert applies the manifest's",
		"--ignore", j.manifest.ID.Kind+":"+change.Path.String())
}

// editRules is adopt on an object that is ours already: it records rules and
// joins the run's set, and leaves the manifest to apply.
func (j *job) editRules() {
	j.Action, j.Mode, j.After = Unchanged, j.state.Mode, j.Before
	state, marks := *j.state, j.live.Marks
	if !slices.Equal(state.Ignore, j.next.Ignore) {
		state.Ignore = j.next.Ignore
		state.Digest = "" // it no longer covers the same paths
		marks.State = string(object.Encode(state))
	}
	if marks.Managed = "true"; j.policy.Set != "" {
		marks.Set = j.policy.Set
	}
	if marks != j.live.Marks {
		j.Action, j.needsMarks = Update, true
		j.fingerprint(nil)
		j.DryRun = j.guarded(MergePatch, j.patchTo(j.Before, marks))
		j.Writes = []Write{j.DryRun}
	}
}
