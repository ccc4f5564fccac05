package merge

import (
	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/object"
)

// Method is how a write is sent.
type Method int

// The methods.
const (
	Post       Method = iota
	MergePatch        // RFC 7386
	Apply             // server-side, forced: conflicts have been checked
)

// Write is one request. Each either creates the object or fails unless it still
// has the uid and resourceVersion that were planned on.
type Write struct {
	Method  Method
	content object.Map
}

// Body returns the request's JSON.
func (w Write) Body() []byte { return object.Encode(w.content) }

// After returns the write as a follower of one that left this resourceVersion.
func (w Write) After(resourceVersion string) Write {
	return Write{w.Method, object.With(w.content, resourceVersion, "metadata", "resourceVersion")}
}

func (j *job) createWrite() Write {
	content := j.marks().On(j.After)
	if j.Mode == object.ClientSide {
		return Write{Post, content}
	}
	// A POST would leave an Update entry that holds the defaults. An apply with a
	// resourceVersion that no object has creates, or conflicts if the name is taken.
	return Write{Apply, content}.After("1")
}

func (j *job) guarded(method Method, content object.Map) Write {
	return Write{method, object.With(content, j.live.UID, "metadata", "uid")}.After(j.live.ResourceVersion)
}

// patchTo returns the merge patch from the live object to content with marks.
// Under the resourceVersion guard it is safe to send a changed list whole.
func (j *job) patchTo(content object.Map, marks object.Marks) object.Map {
	return object.MergePatch(j.live.Marks.On(j.Before), marks.On(content))
}

func (j *job) updateClientSide(m *merger) {
	patch := j.patchTo(j.After, j.marks())
	if j.Takeover || j.state.Manager != j.policy.Manager {
		patch = withManagedFields(patch, j.handover(m))
	}
	j.DryRun = j.guarded(MergePatch, patch)
	j.Writes = []Write{j.DryRun}
}

func (j *job) updateServerSide(m *merger) {
	if !j.needsHandover(m) && !m.empties {
		j.DryRun = j.applyWrite(m, j.holders.entries())
		j.Writes = []Write{j.DryRun}
		return
	}
	entries := j.handover(m)
	var values object.Map
	if m.empties { // an apply would remove the map or the list along with its last entry
		values = j.patchTo(j.After, j.live.Marks)
	}
	j.Writes = []Write{j.guarded(MergePatch, withManagedFields(values, entries)), j.applyWrite(m, entries)}
	// A dry run of the apply would not see the handover, and miss the removals.
	j.DryRun = j.guarded(MergePatch, j.patchTo(j.After, j.marks()))
}

func (j *job) applyWrite(m *merger, entries []entry) Write {
	content := m.want
	for _, path := range m.spared {
		live, _ := path.Find(j.Before)
		content = object.Get[object.Map](path.With(content, live))
	}
	// Sending an ignored value that another manager holds would make it ours too.
	others := union(entries, func(e entry) bool { return e.class != own })
	content = j.rewrite(content, j.Before, j.rules, func(site fieldpath.Site) any {
		return m.filter(m.cursorAt(site.Path), site.Want, func(path fieldpath.Path) bool { return !touches(others, path) })
	})
	return j.guarded(Apply, j.marks().On(object.WithoutNulls(content)))
}
