package apply

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/kube"
)

// resolveKinds finds each object's resource, and with that its namespace and its
// final identity.
func (r *run) resolveKinds(ctx context.Context) {
	versions := sets.New[schema.GroupVersion]()
	for _, c := range r.plan.Changes {
		versions.Insert(c.gvk().GroupVersion())
	}
	r.discovery = r.kube.Discover(ctx, versions.UnsortedList())
	r.collectDefinitions()
	for _, c := range r.plan.Changes {
		if r.resolve(ctx, c); r.fatal(ctx) != nil {
			return
		}
	}
	r.dropDuplicates()
	r.collectDefinitions()
}

func (c *Change) gvk() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(c.manifest.APIVersion, c.Ref.Kind)
}

func (r *run) resolve(ctx context.Context, c *Change) {
	gvk := c.gvk()
	resource, err := r.discovery.Resolve(ctx, gvk)
	c.readAs, c.unserved = resource, errors.Is(err, kube.ErrUnknownKind)
	if defined, ok := r.definitions[gvk.GroupKind()].resource(gvk.Version); ok && (err == nil || c.unserved) {
		resource, err = defined, nil
		if c.unserved {
			c.readAs, err = r.otherVersionOf(ctx, resource)
		}
	}
	switch {
	case c.unserved && err != nil && r.options.Operation != Apply && r.isKindAbsent(ctx, gvk):
		c.Action = Missing
	case c.unserved && err != nil:
		r.reportUnknownKind(ctx, c, gvk)
	case err != nil:
		r.reportFailure(c, err)
	default:
		r.place(c, resource)
	}
}

// otherVersionOf finds the version through which existing objects can be read
// when the input's CRD adds the one that their manifests use.
func (r *run) otherVersionOf(ctx context.Context, resource kube.Resource) (kube.Resource, error) {
	catalog, err := r.catalog(ctx)
	other, _ := catalog.Find(schema.GroupKind{Group: resource.Group, Kind: resource.Kind})
	return other, err
}

// isKindAbsent reports whether no object of the kind can exist because its whole
// API group is gone, as after deleting its CRD. A misspelt kind is not absent.
func (r *run) isKindAbsent(ctx context.Context, gvk schema.GroupVersionKind) bool {
	catalog, err := r.catalog(ctx)
	return err == nil && strings.Contains(gvk.Group, ".") && suggestKind(catalog, gvk) == ""
}

func (r *run) catalog(ctx context.Context) (kube.Catalog, error) {
	if r.served == nil {
		catalog, err := r.kube.Catalog(ctx)
		if err != nil {
			return catalog, err
		}
		r.served = &catalog
	}
	return *r.served, nil
}

func (r *run) place(c *Change, resource kube.Resource) {
	namespace := cmp.Or(c.Ref.Namespace, r.options.Namespace)
	if !resource.Namespaced {
		namespace = ""
	}
	c.Ref.Namespace, c.manifest.ID.Namespace = namespace, namespace
	if resource.Namespaced && r.options.EnforceNamespace && namespace != r.options.Namespace {
		c.report(Problem{
			Severity: Error, Code: codeInvalid, Position: c.source.PositionOf("metadata", "namespace"), Field: "metadata.namespace",
			Message: fmt.Sprintf("the namespace from the provided object %q does not match the namespace %q. You must pass '--namespace=%s' to perform this operation.",
				namespace, r.options.Namespace, namespace),
		})
		return
	}
	c.manifest.StatusIsSubresource = resource.HasStatus
	c.target = kube.Target{Resource: resource, Namespace: namespace, Name: c.Ref.Name}
}

// dropDuplicates keeps the last of the manifests for one object, which is the one
// that would win if they were applied in turn.
func (r *run) dropDuplicates() {
	clear(r.input)
	for _, c := range r.plan.Changes {
		if earlier := r.input[c.id()]; earlier != nil {
			c.Problems = append(c.Problems, filterProblems(earlier.Problems, codeDuplicate)...)
			if !bytes.Equal(earlier.source.JSON, c.source.JSON) {
				c.report(Problem{
					Severity: Warning, Code: codeDuplicate, Hint: "remove one of them",
					Message: fmt.Sprintf("it is also at %s, with other content; the last one wins", earlier.Position),
				})
			}
		}
		r.input[c.id()] = c
	}
	r.plan.Changes = r.where(func(c *Change) bool { return r.input[c.id()] == c })
}

func filterProblems(problems []Problem, code string) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return p.Code != code })
}
