package merge

import (
	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/object"
)

// baseline is what was applied before: the third side of the merge. Only what it
// has can be removed.
type baseline struct {
	content object.Map
	// exact says that content has the values that were applied. Without it, it has
	// their paths with today's values.
	exact bool
	// sameManifest says that the digest shows no change to the manifest.
	sameManifest bool
}

func (j *job) baseline() baseline {
	switch {
	case j.policy.Adopt && j.state == nil:
		return baseline{} // what the manifest lacks is kept
	case j.wasServerSide() || j.live.Marks.LastApplied == "" || j.Takeover && j.kubectlAppliedServerSide():
		applied := union(j.holders.entries(), func(e entry) bool { return e.applies() && (e.class == own || isKubectlApply(e)) })
		content := j.shape().filter(cursor{typ: j.typ}, j.Before, func(path fieldpath.Path) bool { return has(applied, path) })
		return baseline{
			content:      object.Get[object.Map](content),
			sameManifest: j.state != nil && j.state.Digest == digestOf(j.recorded),
		}
	}
	return baseline{content: j.lastApplied(), exact: true}
}

func isKubectlApply(e entry) bool { return e.class == retired && e.applies() && e.Manager == "kubectl" }

func (j *job) kubectlAppliedServerSide() bool {
	return !union(j.holders.entries(), isKubectlApply).Empty()
}

// lastApplied returns the content of kubectl's annotation. One that is absent or
// damaged gives nil, with which nothing is removed.
func (j *job) lastApplied() object.Map {
	if j.live.Marks.LastApplied == j.recorded {
		return j.record
	}
	content, err := object.Decode([]byte(j.live.Marks.LastApplied))
	if err != nil {
		return nil
	}
	j.manifest.normalise(content)
	return object.WithoutNulls(content)
}

func lastAppliedPath() fieldpath.Path {
	return fieldpath.Path{}.Field("metadata").Field("annotations").Field(object.AnnotationLastApplied)
}
