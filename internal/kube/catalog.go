package kube

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// Catalog is all that a server serves.
type Catalog struct {
	Resources   []Resource // those that are stored, and so can be deleted; in a group, the preferred version first
	Unavailable []schema.GroupVersion
}

// Catalog returns what the server serves now, not what a cache remembers.
func (c *Client) Catalog(ctx context.Context) (Catalog, error) {
	c.Refresh(ctx)
	var catalog Catalog
	var lists []*metav1.APIResourceList
	err := c.retrier.do(ctx, "", false, func(a *attempt) (err error) {
		_, lists, err = c.discovery.client.ServerGroupsAndResourcesWithContext(a.ctx)
		if failed, ok := discovery.GroupDiscoveryFailedErrorGroups(err); ok {
			for gv := range failed {
				catalog.Unavailable = append(catalog.Unavailable, gv)
			}
			return nil
		}
		return err
	})
	for _, list := range lists {
		catalog.Resources = append(catalog.Resources, resourcesIn(list, "delete")...)
	}
	slices.SortFunc(catalog.Unavailable, func(a, b schema.GroupVersion) int { return strings.Compare(a.String(), b.String()) })
	return catalog, err
}

// Find returns the preferred version of a kind.
func (c Catalog) Find(kind schema.GroupKind) (Resource, bool) {
	for _, r := range c.Resources {
		if r.Group == kind.Group && r.Kind == kind.Kind {
			return r, true
		}
	}
	return Resource{}, false
}
