package apply

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// prerequisites is the objects of this run that may cure a failure.
type prerequisites struct {
	changes []*Change
	// grace is how long the failure may last after they are written: the server's
	// caches and the controllers have to catch up.
	grace time.Duration
	late  bool // they are a webhook's, and need their own prerequisites first
}

const usualGrace = 10 * time.Second

// prerequisitesOf explains a failure by what else the run writes. Admission
// plugins tell what they miss only in words.
func (r *run) prerequisitesOf(c *Change, err error) prerequisites {
	code := kube.StatusCode(err)
	if code == 0 || code == http.StatusConflict || kube.MissingRight(err) != "" {
		return prerequisites{}
	}
	message, namespace := err.Error(), c.Ref.Namespace
	named := func(pattern string) string {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(message); m != nil {
			return m[1]
		}
		return ""
	}
	switch {
	case kube.IsNamespaceMissing(err):
		return r.written(object.NamespaceID(namespace))
	case kube.IsNotServed(err) && r.definitions[c.id().GroupKind()] != nil:
		return prerequisites{changes: []*Change{r.definitions[c.id().GroupKind()].change}, grace: usualGrace}
	case strings.Contains(message, "failed calling webhook"), strings.Contains(message, "conversion webhook for"):
		service, serviceNamespace, _ := strings.Cut(named(`https://([^./"]+\.[^./"]+)\.svc[:/]`), ".")
		if p := r.behindWebhook(c, object.ID{Kind: object.Service, Namespace: serviceNamespace, Name: service}); len(p.changes) > 0 {
			return p
		}
		return r.configurationOf(named(`failed calling webhook ("[^"]+")`))
	case c.Ref.Group == "rbac.authorization.k8s.io" && (code == http.StatusForbidden || code == http.StatusNotFound):
		return r.written(roleOf(c))
	case code == http.StatusForbidden:
		return r.forAdmission(c, message, named)
	}
	return prerequisites{changes: r.definitionOf(c), grace: 2 * time.Second} // the old schema lingers
}

func (r *run) forAdmission(c *Change, message string, named func(pattern string) string) prerequisites {
	namespace := object.NamespaceID(c.Ref.Namespace)
	if account := named(`serviceaccount "([^"]+)" not found`); account != "" {
		ids := []object.ID{{Kind: object.ServiceAccount, Namespace: c.Ref.Namespace, Name: account}}
		if account == "default" { // a controller makes it
			ids = append(ids, namespace)
		}
		return r.written(ids...)
	}
	if class := named(`no PriorityClass with name (\S+) was found`); class != "" {
		return r.written(object.ID{Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: class})
	}
	if class := named(`RuntimeClass "([^"]+)" not found`); class != "" {
		return r.written(object.ID{Group: "node.k8s.io", Kind: "RuntimeClass", Name: class})
	}
	if strings.Contains(message, "violates PodSecurity") {
		return r.written(namespace)
	}
	if named(`(quota|usage per|ratio per)`) == "" {
		return prerequisites{}
	}
	return prerequisites{grace: usualGrace, changes: r.where(func(other *Change) bool {
		return other != c && r.changing[other.id()] != nil && other.Ref.Namespace == c.Ref.Namespace &&
			slices.Contains([]string{"ResourceQuota", "LimitRange"}, other.id().Type())
	})}
}

func (r *run) written(ids ...object.ID) prerequisites {
	p := prerequisites{grace: usualGrace}
	for _, id := range ids {
		if c := r.changing[id]; c != nil {
			p.changes = append(p.changes, c)
		}
	}
	return p
}

// definitionOf returns c's CRD if the run writes it.
func (r *run) definitionOf(c *Change) []*Change {
	if d := r.definitions[c.id().GroupKind()]; d != nil {
		return r.written(d.change.id()).changes
	}
	return nil
}

func roleOf(binding *Change) object.ID {
	ref := binding.asWritten()["roleRef"]
	id := object.ID{Group: binding.Ref.Group, Kind: object.Get[string](ref, "kind"), Name: object.Get[string](ref, "name")}
	if id.Kind == "Role" {
		id.Namespace = binding.Ref.Namespace
	}
	return id
}

// behindWebhook returns a webhook's Service and the workloads that it selects. If
// the Service is not in the input, any workload beside it may be the one.
func (r *run) behindWebhook(c *Change, service object.ID) prerequisites {
	selector := labels.Everything()
	if s := r.input[service]; s != nil {
		selector = labels.SelectorFromSet(labelSet(object.Get[object.Map](s.asWritten(), "spec", "selector")))
	}
	return prerequisites{late: true, grace: min(r.options.Timeout, 2*time.Minute), changes: r.where(func(other *Change) bool {
		if other == c || r.changing[other.id()] == nil || other.Ref.Namespace != service.Namespace {
			return false
		}
		return other.id() == service || other.Ref.Group == "apps" &&
			selector.Matches(labelSet(object.Get[object.Map](other.asWritten(), "spec", "template", "metadata", "labels")))
	})}
}

// configurationOf returns the update, if any, that may repair a failing webhook.
func (r *run) configurationOf(quotedName string) prerequisites {
	return prerequisites{grace: usualGrace, changes: r.where(func(c *Change) bool {
		return quotedName != "" && r.changing[c.id()] != nil && strings.HasSuffix(c.Ref.Kind, "WebhookConfiguration") &&
			bytes.Contains(c.manifest.JSON, []byte(`"name":`+quotedName))
	})}
}
