package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

// planPrune adds a deletion for each member of the set that is not in the input.
func (r *run) planPrune(ctx context.Context) {
	// An object that could not be identified would look as if it had left.
	incomplete := errors.Is(errOf(r.plan.problems), ErrFailed) || slices.ContainsFunc(r.plan.Changes, func(c *Change) bool { return c.target.Name == "" })
	if !r.options.Prune && r.options.Operation != DeleteSet || incomplete {
		return
	}
	r.set.searched = r.withInput(r.set.Recorded(r.set.live))
	members, err := r.kube.ListMetadata(ctx, r.memberResources(ctx), sets.List(r.set.searched.Namespaces), object.LabelSet+"="+r.set.SetID(), r.limiter)
	if err != nil {
		r.reportError("looking for members, of each of the set's kinds in each of its namespaces", err)
		return
	}
	var leaving []*Change
	for _, m := range members {
		if c := r.departure(m); c != nil {
			leaving = append(leaving, c)
		}
	}
	if r.set.spared != nil { // then the parent stays, and so must its Namespace
		leaving = slices.DeleteFunc(leaving, func(c *Change) bool { return r.spareParentsNamespace(c.id()) })
	}
	slices.SortFunc(leaving, func(a, b *Change) int {
		return cmp.Or(int(deletionStage(b)-deletionStage(a)), strings.Compare(a.Ref.String(), b.Ref.String()), strings.Compare(a.Ref.Namespace, b.Ref.Namespace))
	})
	r.readRound(ctx, leaving, false)
	r.plan.Changes = append(r.plan.Changes, filter(leaving, func(c *Change) bool { return c.Action != Missing })...)
}

func (r *run) memberResources(ctx context.Context) []kube.Resource {
	known := map[string]kube.Resource{}
	for id, c := range r.input {
		known[id.Type()] = cmp.Or(known[id.Type()], c.readAs)
	}
	var resources []kube.Resource
	for _, name := range sets.List(r.set.searched.Kinds) {
		resource, inInput := known[name]
		if !inInput {
			kind := schema.ParseGroupKind(name)
			catalog, err := r.catalog(ctx)
			resource, _ = catalog.Find(kind)
			if at := slices.IndexFunc(catalog.Unavailable, func(gv schema.GroupVersion) bool { return gv.Group == kind.Group }); at >= 0 && resource.Kind == "" {
				err = &kube.UnavailableError{GroupVersion: catalog.Unavailable[at]}
			}
			if err != nil {
				r.reportError("looking for the set's members of kind "+name, err)
			}
		}
		if resource.Kind != "" { // else the kind is not served, and has no objects
			resources = append(resources, resource)
		}
	}
	return resources
}

// departure returns the deletion of an object that has the set's label, or nil if
// the object stays.
func (r *run) departure(m kube.Metadata) *Change {
	id := m.ID()
	owner, _, err := plan.OwnershipOf(id, m.Live.Marks, r.set.SetID())
	if r.input[id] != nil || owner != plan.Ours && err == nil { // a controller has copied the label
		return nil
	}
	switch {
	case r.unselected[id], !r.selector.Matches(labelSet(object.Get[object.Map](m.Live.Content, "metadata", "labels"))):
		r.set.spared = append(r.set.spared, id)
		return nil
	case isProtected(m.Live):
		r.spare(id, "it is annotated "+object.AnnotationPrune+`: "false"`)
		return nil
	case r.options.Prune && r.spareParentsNamespace(id):
		return nil
	}
	return &Change{
		Ref: Ref(id), Action: Undecided, Outcome: NotAttempted, target: m.Target, readAs: m.Resource,
		manifest: plan.Manifest{ID: id, APIVersion: m.GroupVersion().String(), StatusIsSubresource: m.HasStatus},
	}
}

func isProtected(live *object.Live) bool {
	return strings.EqualFold(live.Annotation(object.AnnotationPrune), "false")
}

func (r *run) spare(id object.ID, reason string) {
	r.set.spared = append(r.set.spared, id)
	r.report(Problem{Severity: Warning, Code: codeSpared, Object: Ref(id), Message: "it is not deleted: " + reason})
}

// spareParentsNamespace reports whether id is that Namespace.
func (r *run) spareParentsNamespace(id object.ID) bool {
	if id != object.NamespaceID(r.set.Namespace) {
		return false
	}
	r.spare(id, "it holds the set's parent")
	return true
}
