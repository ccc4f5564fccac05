package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/gotype"
	"github.com/kapply/kapply/internal/object"
)

// withLiveDefaults returns an atomic value with the well-known defaults that the live one
// has in the same places. Without a dry run, a diff would else show them as removed.
func withLiveDefaults(typ *gotype.Type, want, live any) any {
	if typ == nil {
		return want
	}
	switch want := want.(type) {
	case []any:
		out, others := slices.Clone(want), object.Get[[]any](live)
		for i := range min(len(out), len(others)) {
			out[i] = withLiveDefaults(typ.Item(), out[i], others[i])
		}
		return out
	case object.Map:
		out, others := make(object.Map, len(want)), object.Get[object.Map](live)
		for name, value := range want {
			out[name] = withLiveDefaults(typ.Field(name), value, others[name])
		}
		for name, value := range typ.Defaults() {
			isSameKind := want["kind"] == nil || want["kind"] == others["kind"] // a ServiceAccount has no apiGroup
			if want[name] == nil && isSameKind && object.Equal(others[name], value) {
				out[name] = value
			}
		}
		return out
	}
	return want
}

// addDefaultLabels gives a Job that has no labels those that the server would have. It
// does so only while there are none, and kapply's marks are labels.
func (d *draft) addDefaultLabels() {
	kind := d.manifest.ID.Type()
	if kind != object.Job && kind != "ReplicationController" || len(object.Get[object.Map](d.want, "metadata", "labels")) > 0 {
		return
	}
	labels := object.Map{}
	maps.Copy(labels, object.WithoutNulls(object.Get[object.Map](d.want, "spec", "template", "metadata", "labels")))
	if kind == object.Job && !object.Get[bool](d.want, "spec", "manualSelector") {
		labels["job-name"], labels["batch.kubernetes.io/job-name"] = d.manifest.ID.Name, d.manifest.ID.Name
	}
	// One that exists without them is left so.
	hasThem := d.live == nil || slices.ContainsFunc(slices.Collect(maps.Keys(labels)), func(key string) bool { return d.live.Label(key) != "" })
	if len(labels) > 0 && hasThem {
		d.want = object.With(d.want, labels, "metadata", "labels")
	}
}

// withoutPicked returns a dry run's answer without the values that the server picks anew
// for each request, and that the real write will therefore not get.
func withoutPicked(kind string, answer, want, before object.Map) object.Map {
	paths := map[string][]string{
		object.Service: {"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[*].nodePort"},
		object.Job:     {"spec.selector", "spec.template.metadata.labels.*controller-uid", `spec.template.metadata.labels["*/controller-uid"]`},
		object.Pod:     {"spec.volumes[name=kube-api-access-*]", "spec.*[*].volumeMounts[name=kube-api-access-*]"},
	}[kind]
	var finder fieldpath.Finder
	for _, rule := range rulesFor(paths) {
		known := map[string]bool{}
		for _, site := range slices.Concat(rule.Sites(want, nil, nil), rule.Sites(before, nil, nil)) {
			known[string(object.Encode(site.Want))] = true
		}
		answer = fieldpath.Rewriter{Replace: func(site fieldpath.Site) any {
			wanted := finder.Value(site.Path, want)
			if known[string(object.Encode(site.Want))] || !isZero(wanted) && wanted != nil || isHeadless(site.Want) {
				return site.Want
			}
			return nil
		}}.Rewrite([]fieldpath.Rule{rule}, answer, nil)
	}
	return answer
}

func isHeadless(addresses any) bool { return object.Equal(addresses, []any{"None"}) }

// isFilledPlaceholder recognises an empty value, such as `namespaceSelector: {}`, that a
// controller has filled. One that a person has filled with kubectl is drift.
func (m *merger) isFilledPlaceholder(at cursor, want, live any) bool {
	isEmpty := func(value any) bool { return value != false && value != int64(0) && isZero(value) }
	if live == nil || !isZero(want) || !isEmpty(want) || at.last != nil && !isEmpty(at.last) {
		return false
	}
	return slices.ContainsFunc(m.entries(), func(e entry) bool {
		return e.class == foreign && !strings.HasPrefix(e.Manager, "kubectl") && !e.isRestorer && touches(e.fields, at.path)
	})
}

// nullsRemove reports whether a null inside an atomic value stands where live has a value.
func nullsRemove(want, live any) bool {
	switch want := want.(type) {
	case nil:
		return live != nil && !isZero(live)
	case object.Map:
		for name, value := range want {
			if nullsRemove(value, object.Get[any](live, name)) {
				return true
			}
		}
	case []any:
		others := object.Get[[]any](live)
		for i := range min(len(want), len(others)) {
			if nullsRemove(want[i], others[i]) {
				return true
			}
		}
	}
	return false
}
