package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// guardDependants refuses a deletion after which the garbage collector would take
// a claim, as it does a database operator's, or an object of the input.
func (r *run) guardDependants(ctx context.Context, deletions []*Change) {
	g := ownerGraph{run: r, doomed: map[string]*Change{}, owners: map[string][]object.Owner{}}
	for _, c := range deletions {
		g.doomed[c.parseLive().UID] = c
	}
	lost := map[*Change][]object.ID{}
	note := func(id object.ID, owners []object.Owner, depth int) {
		if root := g.doomedRoot(ctx, id.Namespace, owners, depth); root != nil {
			lost[root] = append(lost[root], id)
		}
	}
	for _, c := range r.where(func(c *Change) bool { return c.owners != nil && !c.isDeletion() && c.Action != Replaced }) {
		note(c.id(), c.owners, 0)
	}
	for _, claim := range g.claimsNear(ctx, deletions) {
		if owners := claim.Live.Owners(); len(owners) > 0 && owners[0].Kind != "Pod" && !claim.Live.Terminating { // a Pod's is scratch space
			note(claim.ID(), owners, 3)
		}
	}
	for c, ids := range lost {
		r.refuseLoss(c, fmt.Sprintf("deleting it would also delete %s that it owns: %s", text.Count(len(ids), "object"), fewOf(ids, false)), keepHint(c))
	}
	if g.err != nil {
		r.refuseUnchecked(deletions[0], "the claims that it may own", g.err)
	}
}

// ownerGraph follows ownerReferences upwards.
type ownerGraph struct {
	*run
	doomed map[string]*Change        // by uid
	owners map[string][]object.Owner // of the owners read so far, by uid
	err    error
}

// noteError lets a missing right pass. Refusing for that would stop every prune of a
// user who has nothing to do with volumes.
func (g *ownerGraph) noteError(err error) {
	if kube.MissingRight(err) == "" && !kube.IsNotServed(err) && !errors.Is(err, kube.ErrUnknownKind) {
		g.err = cmp.Or(g.err, err)
	}
}

func (g *ownerGraph) claimsNear(ctx context.Context, deletions []*Change) []kube.Metadata {
	namespaces, everywhere := sets.New[string](), false
	for _, c := range deletions {
		namespaces.Insert(c.Ref.Namespace).Delete("")
		everywhere = everywhere || c.Ref.Namespace == "" && plan.StageOf(c.id()) == plan.CustomResources
	}
	var scope []string
	if !everywhere {
		if scope = sets.List(namespaces); len(scope) == 0 {
			return nil
		}
	}
	claims, err := g.kube.ListMetadata(ctx, []kube.Resource{kube.Core("persistentvolumeclaims", "PersistentVolumeClaim")}, scope, "", g.limiter)
	g.noteError(err)
	return claims
}

// doomedRoot returns a deletion that takes the last of these owners away, directly
// or by way of at most depth objects in between.
func (g *ownerGraph) doomedRoot(ctx context.Context, namespace string, owners []object.Owner, depth int) (root *Change) {
	for _, owner := range owners {
		if root = g.doomed[owner.UID]; root == nil && depth > 0 {
			if _, known := g.owners[owner.UID]; !known {
				g.owners[owner.UID] = g.ownersOf(ctx, namespace, owner)
			}
			root = g.doomedRoot(ctx, namespace, g.owners[owner.UID], depth-1)
		}
		if root == nil {
			return nil
		}
	}
	return root
}

func (g *ownerGraph) ownersOf(ctx context.Context, namespace string, owner object.Owner) []object.Owner {
	resource, err := g.discovery.Resolve(ctx, schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind))
	if g.noteError(err); err != nil || !isPathSegment(owner.Name) {
		return nil
	}
	if !resource.Namespaced {
		namespace = ""
	}
	data, err := g.kube.Get(ctx, kube.Target{Resource: resource, Namespace: namespace, Name: owner.Name}, kube.MetadataOnly)
	g.noteError(err)
	if live, err := object.ParseLive(data); err == nil {
		return live.Owners()
	}
	return nil
}
