package applyset

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/object"
)

// annotationRelease holds what a parent records beyond its scope. docs/stored-format.md
// is its specification.
const (
	annotationRelease = "kapply/release"
	releaseVersion    = 1
)

// Record is all that a parent says of its set.
type Record struct {
	Scope Scope `json:"-"`
	Lock  *Lock `json:"-"`

	Version int               `json:"v"`
	Runs    map[string]string `json:"runs,omitempty"` // the version of each task that has run
	History History           `json:"revisions,omitempty"`
}

// RecordOn returns the record on a parent, which may be nil. A damaged annotation counts
// as none, since it must never block an apply.
func (p Parent) RecordOn(parent *object.Live) (Record, error) {
	var r Record
	if parent != nil {
		r, _ = object.Unmarshal[Record]([]byte(parent.Annotation(annotationRelease)))
	}
	if r.Version > releaseVersion {
		return r, fmt.Errorf("a newer kapply wrote it, in format %d; this one reads up to format %d", r.Version, releaseVersion)
	}
	r.Scope, r.Lock, r.Version = p.Recorded(parent), LockOn(parent), releaseVersion
	return r, nil
}

// WithRun returns the record with a version of a task as having run, or with "" none.
func (r Record) WithRun(key, version string) Record {
	runs := map[string]string{key: version}
	for other, ran := range r.Runs {
		if other != key {
			runs[other] = ran
		}
	}
	maps.DeleteFunc(runs, func(_, ran string) bool { return ran == "" })
	r.Runs = runs
	return r
}

// annotations returns each that the record takes, and nil for those that it does without.
func (p Parent) annotations(r Record) object.Map {
	annotations := object.Map{
		annotationKinds:      strings.Join(sets.List(r.Scope.Kinds), ","),
		annotationNamespaces: strings.Join(sets.List(r.Scope.Namespaces.Clone().Delete(p.Namespace)), ","),
		annotationRelease:    nil,
		annotationLock:       nil,
	}
	if r.Lock != nil {
		annotations[annotationLock] = string(object.Encode(r.Lock))
	}
	if len(r.Runs)+len(r.History) > 0 {
		annotations[annotationRelease] = string(object.Encode(r))
	}
	return annotations
}

// body returns the request that gives the parent a record: a whole object if it is absent,
// else a guarded merge patch, or nil if it has that record already.
func (p Parent) body(parent *object.Live, r Record, version string) object.Map {
	annotations := p.annotations(r)
	isCurrent := parent != nil && p.Foreign(parent) == ""
	for key, value := range annotations {
		isCurrent = isCurrent && parent.Annotation(key) == object.Get[string](value)
	}
	if isCurrent {
		return nil
	}
	annotations[annotationTooling] = tool + "/" + version
	metadata := object.Map{"name": p.Name, "namespace": p.Namespace, "labels": object.Map{LabelID: p.SetID()}, "annotations": annotations}
	body := object.Map{"apiVersion": "v1", "kind": p.Kind, "metadata": metadata}
	if parent == nil {
		return object.WithoutNulls(body)
	}
	metadata["uid"], metadata["resourceVersion"] = parent.UID, parent.ResourceVersion
	return body
}
