package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/text"
)

func (r *run) reportUnknownKind(ctx context.Context, c *Change, gvk schema.GroupVersionKind) {
	catalog, err := r.catalog(ctx)
	if err != nil {
		r.reportFailure(c, err)
		return
	}
	for _, d := range r.definitions {
		catalog.Resources = slices.Concat(catalog.Resources, d.resources())
	}
	c.report(Problem{
		Severity: Error, Code: codeUnknownKind, Position: c.source.PositionOf("kind"),
		Message: fmt.Sprintf("the cluster has no kind %s in %s", gvk.Kind, c.manifest.APIVersion),
		Hint:    cmp.Or(suggestKind(catalog, gvk), "add its CustomResourceDefinition to the input, or install it first"),
	})
}

func suggestKind(catalog kube.Catalog, gvk schema.GroupVersionKind) string {
	builtIn := !strings.Contains(gvk.Group, ".") || strings.HasSuffix(gvk.Group, ".k8s.io")
	var kinds []string
	// Another project's CRD may have the same kind, and is no help.
	related := slices.DeleteFunc(slices.Clone(catalog.Resources), func(r kube.Resource) bool {
		return !builtIn && text.Nearest(gvk.Group, []string{r.Group}) == ""
	})
	for _, r := range related {
		kinds = append(kinds, r.Kind)
	}
	kind := text.Nearest(gvk.Kind, kinds)
	resource, ok := kube.Catalog{Resources: related}.Find(schema.GroupKind{Group: gvk.Group, Kind: kind})
	if at := slices.Index(kinds, kind); !ok && at >= 0 {
		resource, ok = related[at], true
	}
	switch {
	case !ok:
		return ""
	case kind == gvk.Kind:
		return fmt.Sprintf("it serves %s in apiVersion %s", kind, resource.GroupVersion())
	}
	return fmt.Sprintf("did you mean %s, in apiVersion %s?", kind, resource.GroupVersion())
}
