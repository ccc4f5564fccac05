package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/order"
	"github.com/kapply/kapply/internal/plan"
)

// pruner finds the members of the set that are not in the input.
type pruner struct {
	tools
	unselected sets.Set[object.ID]
}

// departures is those members, by what becomes of them.
type departures struct {
	leaving  []*plan.Change
	staying  []object.ID
	warnings plan.Problems
}

func (d *departures) spare(id object.ID, reason string) {
	d.staying = append(d.staying, id)
	d.warnings = append(d.warnings, plan.Problem{Severity: plan.Warning, Code: plan.CodeSpared, Object: id, Message: "it is not deleted: " + reason})
}

// findDepartures adds a deletion for each of them that may go.
func (r pruner) findDepartures(ctx context.Context, p plan.Plan) plan.Plan {
	// An object that could not be identified would look as if it had left.
	incomplete := p.Problems.Fails() || slices.ContainsFunc(p.Changes, func(c *plan.Change) bool { return !c.HasTarget() })
	if !r.Options.Prune && r.Options.Operation != plan.DeleteSet || incomplete {
		return p
	}
	parent := r.Options.Parent
	searched := parent.Recorded(p.Set.Live).Union(p.Set.Needed)
	resources, problems := r.resourcesOf(ctx, searched.Kinds, p.Changes)
	p = withProblems(p, problems...)
	members, err := r.Kube.ListMetadata(ctx, resources, sets.List(searched.Namespaces), object.LabelSet+"="+parent.SetID(), r.limiter)
	if err != nil {
		return withProblems(p, explain.While("looking for members, of each of the set's kinds in each of its namespaces", err))
	}
	found := r.sort(members, plan.ByID(p.Changes))
	deletions := reader{r.tools}.readWhole(ctx, found.leaving)
	p.Changes = slices.Concat(p.Changes, plan.Filter(deletions, func(c *plan.Change) bool { return c.Action != plan.Missing }))
	p.Set = r.closing(*p.Set, searched, found.staying)
	return withProblems(p, found.warnings...)
}

// closing returns the set with what becomes of its parent.
func (r pruner) closing(set plan.Set, searched applyset.Scope, staying []object.ID) *plan.Set {
	set.Vacated = searched.Minus(set.Needed.Union(applyset.ScopeOf(staying...)))
	switch {
	case r.Options.Operation == plan.DeleteSet && staying == nil:
		set.Ending = plan.RemoveParent
	case r.Options.Prune || set.Live != nil:
		set.Ending = plan.ShrinkParent
	}
	return &set
}

// resourcesOf leaves out the kinds that are not served, which have no objects.
func (r pruner) resourcesOf(ctx context.Context, kinds sets.Set[string], input []*plan.Change) (resources []kube.Resource, problems plan.Problems) {
	known := map[string]kube.Resource{}
	for _, c := range input {
		known[c.ID.Type()] = cmp.Or(known[c.ID.Type()], c.ReadAs)
	}
	for _, kind := range sets.List(kinds) {
		resource, inInput := known[kind]
		var err error
		if !inInput {
			resource, err = r.lookUp(ctx, schema.ParseGroupKind(kind))
		}
		if err != nil {
			problems = append(problems, explain.While("looking for the set's members of kind "+kind, err))
		}
		if resource.Kind != "" {
			resources = append(resources, resource)
		}
	}
	return resources, problems
}

func (r pruner) lookUp(ctx context.Context, kind schema.GroupKind) (kube.Resource, error) {
	catalog, err := r.discovery.Catalog(ctx)
	resource, found := catalog.Find(kind)
	at := slices.IndexFunc(catalog.Unavailable, func(gv schema.GroupVersion) bool { return gv.Group == kind.Group })
	if !found && at >= 0 {
		err = &kube.UnavailableError{GroupVersion: catalog.Unavailable[at]}
	}
	return resource, err
}

// sort judges each object that has the set's label.
func (r pruner) sort(members []kube.Metadata, input map[object.ID]*plan.Change) departures {
	var d departures
	for _, m := range members {
		id := m.ID()
		owner, _, err := merge.OwnershipOf(id, m.Live.Marks, r.Options.Merge.Set)
		switch {
		case input[id] != nil:
		case owner != merge.Ours && err == nil: // a controller has copied the label
		case r.unselected.Has(id), !r.Options.Selector.Matches(object.LabelsAt(m.Live.Content, "metadata", "labels")):
			d.staying = append(d.staying, id)
		case m.Live.IsProtected():
			d.spare(id, "it is annotated "+object.AnnotationPrune+`: "false"`)
		default:
			d.leaving = append(d.leaving, newDeparture(m))
		}
	}
	parentStays := r.Options.Prune || d.staying != nil
	namespace := object.NamespaceID(r.Options.Parent.Namespace)
	at := slices.IndexFunc(d.leaving, func(c *plan.Change) bool { return c.ID == namespace })
	if parentStays && at >= 0 {
		d.leaving = slices.Delete(d.leaving, at, at+1)
		d.spare(namespace, "it holds the set's parent")
	}
	slices.SortFunc(d.leaving, inOrderOfDeletion)
	return d
}

func newDeparture(m kube.Metadata) *plan.Change {
	return &plan.Change{
		Manifest: merge.Manifest{ID: m.ID(), APIVersion: m.GroupVersion().String(), StatusIsSubresource: m.HasStatus},
		Target:   m.Target, ReadAs: m.Resource, Action: plan.Undecided,
	}
}

func inOrderOfDeletion(a, b *plan.Change) int {
	return cmp.Or(
		cmp.Compare(order.DeletionStageOf(b.ID), order.DeletionStageOf(a.ID)),
		strings.Compare(a.ID.String(), b.ID.String()),
		strings.Compare(a.ID.Namespace, b.ID.Namespace),
	)
}
