package apply

import (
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
