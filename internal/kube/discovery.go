package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/disk"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"

	"github.com/kapply/kapply/internal/object"
)

// discoveryCache shares kubectl's cache on disk, and its lifetime.
type discoveryCache struct {
	sync.Mutex
	client discovery.CachedDiscoveryInterfaceWithContext
	known  map[schema.GroupVersion][]Resource
	fresh  bool // nothing that it holds is from before this run
}

func newDiscoveryCache(config *rest.Config, cacheDir string) (*discoveryCache, error) {
	cache := &discoveryCache{known: map[schema.GroupVersion][]Resource{}}
	if cacheDir == "" {
		client, err := discovery.NewDiscoveryClientForConfig(config)
		cache.client = memory.NewMemCacheClientWithContext(client)
		return cache, err
	}
	host := strings.TrimPrefix(strings.TrimPrefix(config.Host, "https://"), "http://")
	folder := regexp.MustCompile(`[^(\w/.)]`).ReplaceAllString(host, "_")
	client, err := disk.NewCachedDiscoveryClientForConfig(config, filepath.Join(cacheDir, "discovery", folder), "", 6*time.Hour)
	cache.client = client
	return cache, err
}

// UnavailableError means that an aggregated API is registered but down.
type UnavailableError struct{ GroupVersion schema.GroupVersion }

func (e *UnavailableError) Error() string {
	return fmt.Sprintf("the API %s is registered but not available", e.GroupVersion)
}

// ErrUnknownKind means that the server does not serve a kind in a version.
var ErrUnknownKind = errors.New("unknown kind")

// BeginRun allows one more refresh of discovery.
func (c *Client) BeginRun() {
	c.discovery.Lock()
	defer c.discovery.Unlock()
	c.discovery.fresh = false
}

// Refresh forgets what discovery has cached, at most once in a run.
func (c *Client) Refresh(ctx context.Context) {
	d := c.discovery
	d.Lock()
	defer d.Unlock()
	if !d.fresh {
		d.client.InvalidateWithContext(ctx)
		clear(d.known)
		d.fresh = true
	}
}

// Resolve returns the resource for a kind. It refreshes the cache before it
// returns [ErrUnknownKind].
func (c *Client) Resolve(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	for range 2 {
		resources, err := c.resourcesOf(ctx, gvk.GroupVersion())
		if err != nil {
			return Resource{}, err
		}
		if at := slices.IndexFunc(resources, func(r Resource) bool { return r.Kind == gvk.Kind }); at >= 0 {
			return resources[at], nil
		}
		c.Refresh(ctx)
	}
	return Resource{}, ErrUnknownKind
}

func (c *Client) resourcesOf(ctx context.Context, gv schema.GroupVersion) ([]Resource, error) {
	d := c.discovery
	d.Lock()
	defer d.Unlock()
	if resources, ok := d.known[gv]; ok {
		return resources, nil
	}
	var list *metav1.APIResourceList
	err := c.retrier.do(ctx, "", false, func(a *attempt) (err error) {
		list, err = d.client.ServerResourcesForGroupVersionWithContext(a.ctx, gv.String())
		return err
	})
	if _, stale := errors.AsType[discovery.StaleGroupVersionError](err); stale {
		return nil, &UnavailableError{gv}
	}
	if err != nil && !errors.Is(err, memory.ErrCacheNotFound) {
		return nil, err
	}
	d.known[gv] = resourcesIn(list, "get")
	return d.known[gv], nil
}

func resourcesIn(list *metav1.APIResourceList, verb string) []Resource {
	if list == nil {
		return nil
	}
	gv, _ := schema.ParseGroupVersion(list.GroupVersion) // the server wrote it
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, verb) {
			hasStatus := slices.ContainsFunc(list.APIResources, func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/status" })
			resources = append(resources, Resource{gv.WithResource(r.Name), r.Kind, r.Namespaced, hasStatus})
		}
	}
	return resources
}

// isDown tells an aggregated API that is down, which retries will not help, from
// a server that is busy.
func (c *Client) isDown(ctx context.Context, t Target, err error) bool {
	if StatusCode(err) != http.StatusServiceUnavailable || !strings.Contains(t.Group, ".") {
		return false
	}
	c.Refresh(ctx)
	_, err = c.resourcesOf(ctx, t.GroupVersion())
	_, down := errors.AsType[*UnavailableError](err)
	return down
}

// ServedNow asks the server, past every cache, for the resources of one version.
func (c *Client) ServedNow(ctx context.Context, gv schema.GroupVersion) ([]Resource, error) {
	answer, err := c.fetch(ctx, request{method: http.MethodGet, target: Target{Resource: Resource{GroupVersionResource: gv.WithResource("")}}})
	if StatusCode(err) == http.StatusNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	list, err := object.Unmarshal[metav1.APIResourceList](answer.Body)
	return resourcesIn(&list, "get"), err
}
