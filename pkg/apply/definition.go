package apply

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// definition is a CustomResourceDefinition without its schemas.
type definition struct {
	change *Change

	Spec struct {
		Group string `json:"group"`
		Scope string `json:"scope"`
		Names struct {
			Kind   string `json:"kind"`
			Plural string `json:"plural"`
		} `json:"names"`
		Versions []struct {
			Name         string `json:"name"`
			Served       bool   `json:"served"`
			Storage      bool   `json:"storage"`
			Subresources struct {
				Status *struct{} `json:"status"`
			} `json:"subresources"`
		} `json:"versions"`
	} `json:"spec"`
	Status struct {
		Conditions     []metav1.Condition `json:"conditions"`
		StoredVersions []string           `json:"storedVersions"`
	} `json:"status"`
}

// definitionIn reads as much as it can. The server reports a malformed CRD.
func definitionIn(data []byte) *definition {
	d, _ := object.Unmarshal[definition](data)
	return &d
}

func (d *definition) kind() schema.GroupKind {
	return schema.GroupKind{Group: d.Spec.Group, Kind: d.Spec.Names.Kind}
}

// collectDefinitions lets the input's CRDs stand in for discovery.
func (r *run) collectDefinitions() {
	for _, c := range r.plan.Changes {
		if c.id().Type() == object.CRD {
			d := definitionIn(c.manifest.JSON)
			d.change, r.definitions[d.kind()] = c, d
		}
	}
}

// resources returns the served versions.
func (d *definition) resources() []kube.Resource {
	var resources []kube.Resource
	for _, v := range d.Spec.Versions {
		if v.Served {
			resources = append(resources, kube.Resource{
				GroupVersionResource: schema.GroupVersionResource{Group: d.Spec.Group, Version: v.Name, Resource: d.Spec.Names.Plural},
				Kind:                 d.Spec.Names.Kind, Namespaced: d.Spec.Scope == "Namespaced", HasStatus: v.Subresources.Status != nil,
			})
		}
	}
	return resources
}

func (d *definition) resource(version string) (kube.Resource, bool) {
	if d != nil {
		for _, resource := range d.resources() {
			if resource.Version == version {
				return resource, true
			}
		}
	}
	return kube.Resource{}, false
}

// awaitEstablished returns when a new CRD can be used. It asks discovery, whose
// answer is tiny, and reads the CRD itself only if that takes long.
func (r *run) awaitEstablished(ctx context.Context, c *Change) {
	const usually = time.Second
	resources := definitionIn(c.manifest.JSON).resources()
	limit := min(r.options.Timeout, time.Minute)
	checked := time.Now()
	for start, pause := time.Now(), 20*time.Millisecond; len(resources) > 0; pause = min(2*pause, usually/2) {
		served, err := r.kube.Serves(ctx, resources[0])
		if err == nil && !served && time.Since(checked) > usually {
			checked = time.Now()
			err = r.checkNames(ctx, c)
		}
		switch {
		case err != nil:
			r.reportFailure(c, err)
			return
		case served, c.blocked(), kube.Sleep(ctx, pause) != nil:
			return
		case time.Since(start) > limit:
			c.fail(codeNotReady, fmt.Sprintf("it was not established within %s", limit), "look at its status.conditions")
			return
		}
	}
}

func (r *run) checkNames(ctx context.Context, c *Change) error {
	data, err := r.kube.Get(ctx, c.target, kube.Whole)
	for _, condition := range definitionIn(data).Status.Conditions {
		if condition.Type == "NamesAccepted" && condition.Status == metav1.ConditionFalse { // this never clears by itself
			c.fail(codeRejected, "its names were not accepted: "+condition.Message, "another CRD of the group has one of them; change spec.names")
		}
	}
	return err
}
