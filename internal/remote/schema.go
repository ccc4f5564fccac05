package remote

import (
	"context"
	"sync"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kapply/kapply/internal/crdschema"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// LearnShape gives the change its CRD's schema, if it is a custom resource that has lost
// the managedFields which would else tell its shape. With no right to read the CRD, its
// lists are taken to be atomic.
func (o *Object) LearnShape(ctx context.Context, live *object.Live) {
	resource := o.Change.Target.Resource
	if live == nil || live.HasManagedFields() || kube.IsBuiltIn(resource.Group) {
		return
	}
	read, _ := o.client.schemas.LoadOrStore(resource, sync.OnceValue(func() crdschema.Schema {
		crds := kube.Resource{GroupVersionResource: apiextensions.SchemeGroupVersion.WithResource("customresourcedefinitions")}
		data, _ := o.client.Kube.Get(ctx, kube.Target{Resource: crds, Name: resource.GroupResource().String()}, kube.Whole)
		crd, _ := object.Decode(data)
		return crdschema.Find(crdschema.Versions(crd), resource.Version).Schema
	}))
	next := *o.Change
	next.Schema = read.(func() crdschema.Schema)()
	o.Change = &next
}
