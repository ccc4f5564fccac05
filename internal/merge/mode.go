package merge

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// annotationBudget leaves room for what controllers add when they copy a
// workload's annotations to its children.
const annotationBudget = validation.TotalAnnotationSizeLimitB - 1024

// IsLarge reports whether the object is sure to be server-side for its size.
func (m Manifest) IsLarge() bool { return len(m.JSON) > annotationBudget }

// chooseMode sets the mode, and completes the state to write.
func (j *job) chooseMode() {
	j.next.Version, j.next.ID, j.next.Manager = object.StateVersion, j.manifest.ID, j.policy.Manager
	j.next.Mode = object.ClientSide
	need := j.needForServerSide()
	if need != "" && j.policy.Mode == object.ClientSide {
		j.fail(Invalid, nil, "it needs server-side apply: "+need, "leave out --server-side=false")
	}
	if need == "" && j.policy.Mode == object.ServerSide {
		need = "--server-side was given"
	}
	if need != "" {
		j.next.Mode = object.ServerSide
		if j.manifest.ID.Type() != object.Secret { // a digest would let a weak value be guessed
			j.next.Digest = digestOf(j.recorded)
		}
		if !j.wasServerSide() {
			j.ModeReason = need
		}
	}
	j.Mode = j.next.Mode
	j.reportDuplicates(need)
}

func (j *job) wasServerSide() bool { return j.state != nil && j.state.Mode == object.ServerSide }

func (j *job) needForServerSide() string {
	if j.wasServerSide() {
		return "it is server-side already"
	}
	if size := j.clientSideAnnotationSize(); size > annotationBudget {
		return fmt.Sprintf("client-side, its annotations would take %s of the 256 KiB allowed", text.Size(size))
	}
	if len(j.hazards.clientSide) > 0 {
		return j.hazards.clientSide[0]
	}
	if applier := j.serverSideApplier(); applier != "" {
		return applier + " has applied it server-side"
	}
	return ""
}

func (j *job) clientSideAnnotationSize() int {
	size := len(object.AnnotationLastApplied) + len(j.recorded) + len(object.AnnotationState) + len(object.Encode(j.next))
	for key, value := range object.Get[object.Map](j.After, "metadata", "annotations") {
		size += len(key) + len(object.Get[string](value))
	}
	return size
}

// serverSideApplier names the manager that has applied this object server-side.
// Ours has if a switch was cut short. Another counts only at a takeover, and only
// if it holds fields of the manifest: controllers apply their own fields too.
func (j *job) serverSideApplier() string {
	if j.live == nil || !j.live.MayHaveApplier() {
		return ""
	}
	entries := j.holders.entries()
	at := slices.IndexFunc(entries, func(e entry) bool {
		return e.applies() && (e.class == own || j.Takeover && !e.fields.Intersection(j.shape().fieldsOf(j.record)).Empty())
	})
	if at < 0 {
		return ""
	}
	return entries[at].Manager
}

func (j *job) reportDuplicates(need string) {
	for _, f := range j.hazards.duplicates {
		f.Severity, f.Hint = Warning, "the list is sent whole, as written; remove one of the two"
		if need != "" {
			f.Severity, f.Hint = Error, "server-side apply rejects that, and the object needs it ("+need+"); remove one of the two"
		}
		j.Findings = append(j.Findings, f)
	}
}

// marks returns the marks to write.
func (j *job) marks() object.Marks {
	marks := object.Marks{Managed: "true", Set: j.policy.Set, State: string(object.Encode(j.next))}
	if marks.Set == "" && j.live != nil {
		marks.Set = j.live.Marks.Set
	}
	if j.Mode == object.ClientSide {
		marks.LastApplied = j.recorded
	}
	return marks
}

// marksAreStale reports whether the marks need a write of their own. A difference
// that ignored paths explain does not: --ignore must not cause a write.
func (j *job) marksAreStale() bool {
	marks, next := j.marks(), j.next
	if len(j.rules) > 0 {
		next.Digest = j.state.Digest
	}
	if marks.Managed != j.live.Marks.Managed || marks.Set != j.live.Marks.Set || !slices.Equal(object.Encode(next), object.Encode(*j.state)) {
		return true
	}
	return j.Mode == object.ClientSide && marks.LastApplied != j.live.Marks.LastApplied &&
		!object.Equal(j.withoutIgnored(j.lastApplied()), j.record)
}
