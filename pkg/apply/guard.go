package apply

import (
	"context"
	"fmt"
	"path"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// guardData refuses what would destroy data that no manifest can bring back.
func (r *run) guardData(ctx context.Context) {
	deletions := r.where(func(c *Change) bool { return c.isDeletion() || c.Action == Replaced })
	r.guardDeletions(ctx, deletions)
	r.guardDependants(ctx, deletions)
	r.each(ctx, r.where(func(c *Change) bool { return c.id().Type() == object.CRD && c.live.exists() && !c.isDeletion() }),
		func(c *Change) { r.guardSchema(ctx, c) })
}

func (r *run) refuseLoss(c *Change, message, hint string) {
	p := Problem{Severity: Refusal, Code: codeDataLoss, Message: message, Hint: hint + "; --allow-data-loss goes ahead", Flags: []string{"--allow-data-loss"}}
	if r.options.AllowDataLoss {
		p.Severity, p.Hint, p.Flags = Warning, "", nil
	}
	c.report(p)
}

// refuseUnchecked treats what cannot be looked at as if it were there.
func (r *run) refuseUnchecked(c *Change, what string, err error) {
	if right := kube.MissingRight(err); right != "" {
		r.refuseLoss(c, what+" could not be checked: you may not "+right, "ask for that right")
	} else if problem, general := r.generalProblem(err); !general || problem.Message != "" {
		r.refuseLoss(c, what+" could not be checked: "+text.Cut(kube.Causes(err, true)[0].Message, maxMessage), "run again")
	}
}

func (r *run) guardDeletions(ctx context.Context, changes []*Change) {
	var doomed map[string]bool // the uids that the run deletes
	for _, c := range changes {
		if kind := c.id().Type(); doomed == nil && (kind == object.CRD || kind == object.Namespace) {
			doomed = r.doomedUIDs()
		}
		switch live := c.parseLive(); {
		case live.Terminating: // there is nothing left to prevent
		case plan.HoldsVolumes(c.id(), live.Content):
			r.refuseLoss(c, "deleting it can destroy the data on a volume", keepHint(c))
		case c.id().Type() == object.CRD:
			r.guardCRDDeletion(ctx, c, doomed)
		case c.id().Type() == object.Namespace:
			r.guardNamespaceDeletion(ctx, c, doomed)
		}
	}
}

func keepHint(c *Change) string {
	switch c.Action {
	case Pruned:
		return "put it back into the input, or annotate it " + object.AnnotationPrune + `: "false"`
	case Replaced:
		return "keep its immutable fields as they are"
	}
	return "leave it out"
}

func (r *run) doomedUIDs() map[string]bool {
	doomed := map[string]bool{}
	for _, c := range r.where((*Change).isDeletion) {
		doomed[c.parseLive().UID] = true
	}
	if r.options.Operation == DeleteSet && r.set.live != nil && !r.set.hasData() {
		doomed[r.set.live.UID] = true
	}
	return doomed
}

func (r *run) guardCRDDeletion(ctx context.Context, c *Change, doomed map[string]bool) {
	d := definitionIn(c.liveJSON())
	resources := d.resources()
	if len(resources) == 0 {
		r.refuseLoss(c, "its resources could not be checked: it serves no version", keepHint(c))
		return
	}
	found, err := r.kube.ListMetadata(ctx, resources[:1], nil, "", r.limiter)
	if err != nil {
		r.refuseUnchecked(c, "its resources", err)
		return
	}
	lost := append(plan.Survivors(residentsOf(found), doomed, nil), r.createdWhere(func(id object.ID) bool { return id.GroupKind() == d.kind() })...)
	if len(lost) > 0 {
		r.refuseLoss(c, fmt.Sprintf("deleting it would also delete %s: %s", text.Count(len(lost), "resource"), fewOf(lost, true)), keepHint(c))
	}
}

func (r *run) guardNamespaceDeletion(ctx context.Context, c *Change, doomed map[string]bool) {
	catalog, err := r.catalog(ctx)
	for _, gv := range catalog.Unavailable {
		c.report(Problem{Severity: Warning, Code: codeUnavailable, Message: fmt.Sprintf("what it holds of %s could not be checked: that API is not available", gv)})
	}
	var found []kube.Metadata
	resources, listed := contentsOfNamespaces(catalog)
	if err == nil {
		found, err = r.kube.ListMetadata(ctx, resources, []string{c.Ref.Name}, "", r.limiter)
	}
	if err != nil {
		r.refuseUnchecked(c, "what it holds", err)
		return
	}
	lost := append(plan.Survivors(residentsOf(found), doomed, listed), r.createdWhere(func(id object.ID) bool { return id.Namespace == c.Ref.Name })...)
	if len(lost) > 0 {
		r.refuseLoss(c, fmt.Sprintf("deleting it would also delete %s: %s", text.Count(len(lost), "object"), fewOf(lost, false)), keepHint(c))
	}
}

// contentsOfNamespaces returns one version of each kind that is worth keeping.
func contentsOfNamespaces(catalog kube.Catalog) (resources []kube.Resource, kinds map[string]bool) {
	kinds = map[string]bool{}
	for _, resource := range catalog.Resources {
		kind := kube.Target{Resource: resource}.ID().Type()
		if resource.Namespaced && !kinds[kind] && kind != "Event" && kind != "Event.events.k8s.io" {
			resources, kinds[kind] = append(resources, resource), true
		}
	}
	return resources, kinds
}

func residentsOf(found []kube.Metadata) []plan.Resident {
	residents := make([]plan.Resident, len(found))
	for i, m := range found {
		residents[i] = plan.Resident{ID: m.ID(), Live: m.Live}
	}
	return residents
}

// createdWhere returns the objects that do not exist yet, and will by the time that
// the run deletes.
func (r *run) createdWhere(condition func(object.ID) bool) (ids []object.ID) {
	for _, c := range r.plan.Changes {
		if c.Action == Created && c.Outcome != Done && condition(c.id()) {
			ids = append(ids, c.id())
		}
	}
	return ids
}

func fewOf(ids []object.ID, oneKind bool) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		if names[i] = id.String(); oneKind {
			names[i] = path.Join(id.Namespace, id.Name)
		}
	}
	return text.Few(names, 5)
}
