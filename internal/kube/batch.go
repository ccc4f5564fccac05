package kube

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/work"
)

const (
	// Up to this many objects of a kind in a namespace are read by name.
	fewObjects = 4
	// Over this many namespaces, one LIST of the cluster is tried first.
	fewNamespaces = 16
	maxPageSize   = 1000
)

// Wanted is an object to read.
type Wanted struct {
	Target
	Size int // a guess, in bytes
	Form Form
	// Found gets the object, or nil if it does not exist, exactly once unless the
	// context ends. Calls for different objects are concurrent.
	Found func(data []byte, err error)
}

// ReadAll reads objects in as few requests as it can, at a cost that follows
// their number and not the size of the cluster.
func (c *Client) ReadAll(ctx context.Context, wanted []Wanted, limiter *work.Limiter) {
	b := batch{Client: c, requests: limiter, decoders: work.NewLimiter(runtime.GOMAXPROCS(0) * 4).Group()}
	byResource := map[Resource][]*Wanted{}
	for i := range wanted {
		byResource[wanted[i].Resource] = append(byResource[wanted[i].Resource], &wanted[i])
	}
	var resources sync.WaitGroup
	for _, group := range byResource {
		resources.Go(func() { b.readResource(ctx, group) })
	}
	resources.Wait()
	b.decoders.Wait()
}

type batch struct {
	*Client
	requests *work.Limiter
	decoders *work.Group // they work while the next items arrive
}

func (b batch) readResource(ctx context.Context, wanted []*Wanted) {
	groups := byNamespace(wanted)
	if len(groups) > fewNamespaces {
		wanted = b.readByListing(ctx, "", wanted)
		groups = byNamespace(wanted)
	}
	var namespaces sync.WaitGroup
	for namespace, group := range groups {
		namespaces.Go(func() {
			requests := b.requests.Group()
			defer requests.Wait()
			for _, w := range b.readByListing(ctx, namespace, group) {
				requests.Go(ctx, w.Size, func() { w.Found(b.Get(ctx, w.Target, w.Form)) })
			}
		})
	}
	namespaces.Wait()
}

func byNamespace(wanted []*Wanted) map[string][]*Wanted {
	groups := map[string][]*Wanted{}
	for _, w := range wanted {
		groups[w.Namespace] = append(groups[w.Namespace], w)
	}
	return groups
}

// readByListing settles what it can with LISTs, and returns the rest.
func (b batch) readByListing(ctx context.Context, namespace string, wanted []*Wanted) (rest []*Wanted) {
	pending := map[[2]string]*Wanted{}
	var notLarge []fields.Selector
	for _, w := range wanted {
		if w.Form == Whole {
			pending[[2]string{w.Namespace, w.Name}] = w
			continue
		}
		const maxExclusions = 50 // they lengthen the URL
		if rest = append(rest, w); len(rest) <= maxExclusions {
			notLarge = append(notLarge, fields.OneTermNotEqualSelector("metadata.name", w.Name))
		}
	}
	q := Query{Resource: wanted[0].Resource, Namespace: namespace, Labels: object.LabelManaged + "=true"}
	if namespace != "" || !q.Namespaced { // elsewhere a small object may have a large one's name
		q.Fields = fields.AndSelectors(notLarge...).String()
	}
	complete := b.scan(ctx, q, pending, func(w *Wanted, item Item) {
		b.decoders.Go(ctx, len(item.JSON), func() { w.Found(item.JSON, nil) })
	})
	if complete {
		// The others are absent or not ours. Names tell which, unless strangers abound.
		q.Labels, q.Fields, q.Form = object.LabelManaged+"!=true", "", MetadataOnly
		complete = b.scan(ctx, q, pending, func(w *Wanted, _ Item) { rest = append(rest, w) })
	}
	if !complete {
		return slices.AppendSeq(rest, maps.Values(pending))
	}
	for _, w := range pending {
		b.decoders.Go(ctx, w.Size, func() { w.Found(nil, nil) })
	}
	return rest
}

// scan takes the objects that a query lists out of pending. It reports whether
// the list is known to have no more of them. It gives up when most of what comes
// is not wanted, and on an error, which the GETs then meet or get around.
func (b batch) scan(ctx context.Context, q Query, pending map[[2]string]*Wanted, found func(*Wanted, Item)) (complete bool) {
	if len(pending) <= fewObjects {
		return false
	}
	strangers := 8 * len(pending) // a GET costs about as much as that many items
	q.PageSize = min(strangers+len(pending), maxPageSize)
	request := b.requests.Group()
	request.Go(ctx, 0, func() {
		version, err := b.List(ctx, q, func(item Item) bool {
			key := [2]string{item.Namespace, item.Name}
			if w, ok := pending[key]; ok {
				delete(pending, key)
				found(w, item)
			} else {
				strangers--
			}
			return strangers > 0 && len(pending) > 0
		})
		complete = err == nil && version != ""
	})
	request.Wait()
	return complete
}
