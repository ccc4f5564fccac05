package apply

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/split"
)

// head is the little of an object that is needed before it is decided. Its
// values are raw because they may be of the wrong type.
type head struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name         jsontext.Value `json:"name"`
		Namespace    jsontext.Value `json:"namespace"`
		GenerateName jsontext.Value `json:"generateName"`
		Labels       jsontext.Value `json:"labels"`
	} `json:"metadata"`
}

// hopelesslyLarge is a size that not even a status and managedFields can explain.
// Decoding such an object just to refuse it could take gigabytes.
const hopelesslyLarge = 6 << 20

// identify makes a change of each selected object.
func (r *run) identify(objects []split.Object) {
	for _, source := range objects {
		h, problem := identityOf(source)
		if problem != nil {
			problem.Severity, problem.Code = Error, codeInvalid
			r.report(*problem)
			continue
		}
		if len(source.JSON) > hopelesslyLarge {
			r.report(Problem{
				Severity: Error, Code: string(plan.TooLarge), Position: source.Position, Hint: "make it smaller",
				Message: fmt.Sprintf("the %s takes %s; the server accepts requests of up to 3 MiB, and etcd holds 1.5 MiB", h.Kind, text.Size(len(source.JSON))),
			})
			continue
		}
		gvk := schema.FromAPIVersionAndKind(h.APIVersion, h.Kind)
		id := object.ID{Group: gvk.Group, Kind: h.Kind, Namespace: stringIn(h.Metadata.Namespace), Name: stringIn(h.Metadata.Name)}
		if !r.selector.Empty() && !r.selector.Matches(labelsIn(h.Metadata.Labels)) {
			r.noteUnselected(id)
			continue
		}
		r.plan.Changes = append(r.plan.Changes, &Change{
			Ref: Ref(id), Position: source.Position, Action: Undecided, Outcome: NotAttempted,
			source: source, manifest: plan.Manifest{ID: id, APIVersion: h.APIVersion, JSON: source.JSON},
		})
	}
	if len(r.plan.Changes) == 0 && len(r.plan.problems) == 0 && !r.options.AllowEmpty && r.options.Operation != DeleteSet {
		r.reportEmptyInput(len(objects))
	}
}

// noteUnselected remembers an object under each identity that it may have. Which
// one is right takes discovery, and its kind may not even be served.
func (r *run) noteUnselected(id object.ID) {
	for _, id.Namespace = range []string{id.Namespace, "", cmp.Or(id.Namespace, r.options.Namespace)} {
		r.unselected[id] = true
	}
}

func (r *run) reportEmptyInput(unselected int) {
	problem := Problem{Severity: Error, Code: codeInvalid, Message: "the input has no objects", Hint: "check the command that generates it"}
	if unselected > 0 {
		problem.Message, problem.Hint = "no objects match the selector "+r.selector.String(), "check the selector"
	}
	if r.options.Prune {
		problem.Hint += "; --allow-empty prunes everything that it covers"
	}
	r.report(problem)
}

func identityOf(source split.Object) (head, *Problem) {
	at := func(message, hint string, path ...string) *Problem {
		return &Problem{Position: source.PositionOf(path...), Field: strings.Join(path, "."), Message: message, Hint: hint}
	}
	h, err := object.Unmarshal[head](source.JSON)
	if err != nil || h.Kind == "" {
		return h, at("an object needs an apiVersion, a kind, and metadata that is a map", "check the indentation", "metadata")
	}
	if gv, err := schema.ParseGroupVersion(h.APIVersion); err != nil || gv.Version == "" || gv.String() != h.APIVersion || !isPathSegment(gv.Version) || !isPathSegment(gv.Group) {
		return h, at(fmt.Sprintf("the apiVersion %q is malformed", h.APIVersion), "write it like v1 or apps/v1", "apiVersion")
	}
	for _, field := range []struct {
		name  string
		value jsontext.Value
	}{{"name", h.Metadata.Name}, {"namespace", h.Metadata.Namespace}} {
		if kind := field.value.Kind(); kind != 0 && kind != 'n' && kind != '"' {
			return h, at(fmt.Sprintf("the %s's metadata.%s must be a string", h.Kind, field.name), "quote it", "metadata", field.name)
		}
		if value := stringIn(field.value); !isPathSegment(value) {
			return h, at(fmt.Sprintf("%q is not a valid %s", value, field.name), "it may not be . or .., or hold / or %", "metadata", field.name)
		}
	}
	switch {
	case stringIn(h.Metadata.Name) != "":
		return h, nil
	case stringIn(h.Metadata.GenerateName) != "":
		return h, at(fmt.Sprintf("the %s has a generateName but no name, so a later run could not find it", h.Kind),
			"give it a metadata.name, or use `kubectl create`", "metadata", "generateName")
	}
	return h, at(fmt.Sprintf("the %s has no metadata.name", h.Kind), "give it a name", "metadata", "name")
}

func isPathSegment(s string) bool { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") }

// stringIn returns "" for anything but a string.
func stringIn(value jsontext.Value) string {
	if value.Kind() != '"' {
		return ""
	}
	unquoted, _ := jsontext.AppendUnquote(nil, value) // it has been parsed once
	return string(unquoted)
}

func labelsIn(value jsontext.Value) labels.Set {
	entries, _ := object.Decode(value) // a wrong type is reported when the object is decided
	return labelSet(entries)
}

func labelSet(entries object.Map) labels.Set {
	set := labels.Set{}
	for key, value := range object.WithoutNulls(entries) {
		set[key] = fmt.Sprint(value)
	}
	return set
}
