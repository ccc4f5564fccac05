package apply

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/text"
)

// guardDependants refuses a deletion after which the garbage collector would take
// a claim, as it does a database operator's, or an object of the input.
func (r *run) guardDependants(ctx context.Context, deletions []*Change) {
	doomed := map[string]*Change{}
	var namespaces []string
	everywhere := false
	for _, c := range deletions {
		doomed[c.parseLive().UID] = c
		if c.Ref.Namespace != "" && !slices.Contains(namespaces, c.Ref.Namespace) {
			namespaces = append(namespaces, c.Ref.Namespace)
		}
		everywhere = everywhere || c.Ref.Namespace == "" && plan.StageOf(c.id()) == plan.CustomResources
	}
	lost := map[*Change][]object.ID{}
	note := func(id object.ID, owners []object.Owner, depth int) {
		if root := r.doomedRoot(ctx, id.Namespace, owners, doomed, depth); root != nil {
			lost[root] = append(lost[root], id)
		}
	}
	for _, c := range r.where(func(c *Change) bool { return c.owners != nil && !c.isDeletion() && c.Action != Replaced }) {
		note(c.id(), c.owners, 0)
	}
	if everywhere {
		namespaces = nil
	}
	if everywhere || namespaces != nil {
		// Best effort: refusing for want of this right would stop every prune of a
		// user who has nothing to do with volumes.
		claims, _ := r.kube.ListMetadata(ctx, []kube.Resource{kube.Core("persistentvolumeclaims", "PersistentVolumeClaim")}, namespaces, "", r.limiter)
		for _, claim := range claims {
			if owners := claim.Live.Owners(); len(owners) > 0 && owners[0].Kind != "Pod" && !claim.Live.Terminating { // a Pod's is scratch space
				note(claim.ID(), owners, 3)
			}
		}
	}
	for c, ids := range lost {
		r.refuseLoss(c, fmt.Sprintf("deleting it would also delete %s that it owns: %s", text.Count(len(ids), "object"), fewOf(ids, false)), keepHint(c))
	}
}

// doomedRoot returns a deletion that takes the last of these owners away, directly
// or by way of at most depth objects in between.
func (r *run) doomedRoot(ctx context.Context, namespace string, owners []object.Owner, doomed map[string]*Change, depth int) (root *Change) {
	for _, owner := range owners {
		if root = doomed[owner.UID]; root == nil && depth > 0 {
			root = r.doomedRoot(ctx, namespace, r.ownersOf(ctx, namespace, owner), doomed, depth-1)
		}
		if root == nil {
			return nil
		}
	}
	return root
}

// ownersOf returns none for an owner that cannot be read.
func (r *run) ownersOf(ctx context.Context, namespace string, owner object.Owner) []object.Owner {
	resource, err := r.discovery.Resolve(ctx, schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind))
	if err != nil || !isPathSegment(owner.Name) {
		return nil
	}
	if !resource.Namespaced {
		namespace = ""
	}
	data, _ := r.kube.Get(ctx, kube.Target{Resource: resource, Namespace: namespace, Name: owner.Name}, kube.MetadataOnly)
	if live, err := object.ParseLive(data); err == nil {
		return live.Owners()
	}
	return nil
}
