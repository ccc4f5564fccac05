package apply

import (
	"context"
	"sync"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// readAndDecide reads the live objects in batches and decides each as it arrives,
// so that an unchanged one is forgotten at once.
func (r *run) readAndDecide(ctx context.Context) {
	changes := r.where(func(c *Change) bool { return c.target.Name != "" })
	r.begin(Reading, len(changes))
	again := r.readRound(ctx, changes, true)
	for _, c := range again {
		if c.stale { // discovery's cache promised a resource that the server does not have
			r.discovery.Refresh(ctx, c.gvk().GroupVersion())
			c.target, c.Ref.Namespace = kube.Target{}, object.Get[string](c.asWritten(), "metadata", "namespace")
			r.resolve(ctx, c)
		}
	}
	if len(again) > 0 {
		r.dropDuplicates() // a kind's scope, and with it an identity, may have changed
	}
	r.readRound(ctx, filter(again, func(c *Change) bool { return c.target.Name != "" }), false)
	r.reconsiderDefaultAccounts()
	r.noteChanging()
}

// readRound returns the changes that a first round could not settle.
func (r *run) readRound(ctx context.Context, changes []*Change, first bool) (again []*Change) {
	var mutex sync.Mutex
	var wanted []kube.Wanted
	var absent []*Change
	for _, c := range changes {
		if c.readAs == (kube.Resource{}) {
			absent = append(absent, c)
			continue
		}
		w := kube.Wanted{Target: c.target, Size: c.size()}
		if w.Resource = c.readAs; first && r.metadataMayDo(c) {
			w.Form = kube.MetadataOnly
		}
		w.Found = func(data []byte, err error) {
			c.stale = kube.IsNotServed(err)
			if c.stale && first || !r.found(c, data, w.Form, err) {
				mutex.Lock()
				defer mutex.Unlock()
				again = append(again, c)
			}
		}
		wanted = append(wanted, w)
	}
	r.kube.ReadAll(ctx, wanted, r.limiter)
	r.each(ctx, absent, func(c *Change) { r.found(c, nil, kube.Whole, nil) })
	return again
}

func (r *run) metadataMayDo(c *Change) bool {
	return c.manifest.IsLarge() && c.id().Type() != object.Secret && r.options.Operation == Apply && !r.options.KeepObjects
}

// found decides a change, and returns false if that takes more than metadata.
func (r *run) found(c *Change, data []byte, form kube.Form, err error) bool {
	var live *object.Live
	if err == nil || c.stale {
		live, err = c.parse(data)
	}
	if live != nil {
		c.owners = live.Owners()
	}
	switch {
	case err != nil:
		r.reportFailure(c, err)
	case live != nil && form == kube.MetadataOnly:
		d := r.planner.DecideFromMetadata(c.manifest, live)
		if d == nil {
			return false
		}
		r.record(c, d)
	default:
		c.live = retain(data)
		r.keepObject(c, data)
		r.record(c, r.decideOn(c, live))
	}
	r.tick()
	return true
}

// reread fetches one object again, in its manifest's version.
func (r *run) reread(ctx context.Context, c *Change) error {
	data, err := r.kube.Get(ctx, c.target, kube.Whole)
	if err == nil {
		_, err = c.parse(data)
	}
	if err == nil {
		c.live = retain(data)
		r.keepObject(c, data)
	}
	return err
}

func (r *run) keepObject(c *Change, data []byte) {
	if r.options.KeepObjects {
		c.stored = data
	}
}

// reconsiderDefaultAccounts decides again the one object whose ownership depends
// on another's, now that the Namespaces are known.
func (r *run) reconsiderDefaultAccounts() {
	for id, c := range r.input {
		if id.Type() != object.ServiceAccount || id.Name != "default" || !c.Action.Writes() || r.options.deletes() {
			continue
		}
		if namespace := r.input[object.NamespaceID(id.Namespace)]; namespace != nil {
			c.manifest.NamespaceIsNew, c.manifest.NamespaceIsOurs = namespace.Action == Created, !namespace.blocked()
			r.record(c, r.decide(c))
		}
	}
}
