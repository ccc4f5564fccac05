package merge

import (
	"slices"

	smd "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kapply/kapply/internal/object"
)

// A handover rewrites managedFields so that the server agrees with the merge on
// who holds what. Server-side apply removes a field only if our Apply entry alone
// holds it; forcing would take changed fields but leave dropped ones behind.

// needsHandover reports whether a server-side apply by itself would give another
// result than the merge.
func (j *job) needsHandover(m *merger) bool {
	applied := j.holders.ownApplied()
	if j.Takeover || !j.wasServerSide() || j.state.Manager != j.policy.Manager || applied.Empty() {
		return true
	}
	others := union(j.holders.entries(), func(e entry) bool { return e.class != own || !e.applies() })
	return slices.ContainsFunc(m.edits, func(e edit) bool {
		return e.new == nil && (!touches(applied, e.path) || touches(others, e.path))
	})
}

// handover returns the entries as they should be before the write.
func (j *job) handover(m *merger) []entry {
	removed := &smd.Set{}
	for _, e := range m.edits {
		if e.new == nil && (!j.policy.Adopt || j.policy.Upsert) {
			removed = removed.Union(m.nodesOf(e.cursor, e.old))
		}
	}
	mine, taken := j.holders.of(own), &smd.Set{}
	if j.Mode == object.ServerSide {
		// Not the defaults that an Update entry has. Applying would drop them and the
		// server would compute them anew, which can restart a workload.
		mine = m.fieldsOf(m.base.content).Union(removed)
		taken = removed
	}
	if j.Takeover || len(j.holders.entries()) == 0 {
		mine = mine.Union(m.fieldsOf(j.record))
		taken = taken.Union(m.nodesOf(cursor{typ: j.typ}, j.record))
	}
	if j.Takeover || !j.wasServerSide() {
		annotation := smd.NewSet(setPath(lastAppliedPath()))
		mine, taken = mine.Union(annotation), taken.Union(annotation)
	}
	operation := operationUpdate
	if j.Mode == object.ServerSide {
		operation = operationApply
	}
	return append([]entry{j.newEntry(j.policy.Manager, operation, mine, own)}, j.otherEntries(taken, removed)...)
}

// otherEntries returns the entries that are not ours, less what we take, with
// those of earlier appliers made into one.
func (j *job) otherEntries(taken, removed *smd.Set) []entry {
	leftover := j.holders.of(retired)
	if len(j.holders.entries()) == 0 {
		leftover = j.shape().fieldsOf(j.Before)
	}
	entries := []entry{j.newEntry(leftoverManager, operationUpdate, leftover.Difference(taken), retired)}
	for _, e := range j.holders.entries() {
		if e.class != foreign {
			continue
		}
		if e.Subresource == "" {
			e.fields = e.fields.Difference(taken)
		} else {
			e.fields = e.fields.Difference(removed)
		}
		entries = append(entries, e)
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.fields.Empty() })
}

func (j *job) newEntry(manager, operation string, fields *smd.Set, c class) entry {
	return entry{
		ManagedFields: object.ManagedFields{Manager: manager, Operation: operation, APIVersion: j.manifest.APIVersion, FieldsType: "FieldsV1"},
		fields:        fields, class: c,
	}
}

// forgetKubectlDefaults narrows kubectl's entry to what it applied. The rest is
// the server's defaults, which must not keep a dropped parent in being.
func (j *job) forgetKubectlDefaults() {
	last := j.lastApplied()
	for i, e := range j.holders.entries() {
		if e.Manager == kubectlClientSide && e.class == retired && last != nil {
			j.holders.list[i].fields = e.fields.Intersection(j.shape().nodesOf(cursor{typ: j.typ}, last))
		}
	}
}

func withManagedFields(patch object.Map, entries []entry) object.Map {
	stored := make([]object.ManagedFields, len(entries))
	for i, e := range entries {
		stored[i] = e.ManagedFields
		stored[i].Fields, _ = e.fields.ToJSON() // fails only on a key that is not JSON
	}
	return object.With(patch, stored, "metadata", "managedFields")
}
