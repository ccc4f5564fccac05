package ready

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// Diagnosis gathers why an object is not ready. Add its Pods before the events.
type Diagnosis struct {
	id      object.ID
	reason  string
	pods    map[string]bool
	reasons []string // in the order of first sight
	podsBy  map[string][]string
	events  []event
}

type event struct{ time, text string }

// NewDiagnosis starts from an object's own verdict.
func NewDiagnosis(id object.ID, v Verdict) *Diagnosis {
	return &Diagnosis{id: id, reason: cmp.Or(v.Reason, "its status could not be read"), pods: map[string]bool{}, podsBy: map[string][]string{}}
}

// AddPod takes a Pod of the object.
func (d *Diagnosis) AddPod(pod object.Map) {
	name := object.Get[string](pod, "metadata", "name")
	d.pods[name] = true
	if reason := podReason(pod); reason != "" {
		if d.podsBy[reason] == nil {
			d.reasons = append(d.reasons, reason)
		}
		d.podsBy[reason] = append(d.podsBy[reason], name)
	}
}

func podReason(pod object.Map) string {
	for _, c := range slices.Concat(object.Get[[]any](pod, "status", "initContainerStatuses"), object.Get[[]any](pod, "status", "containerStatuses")) {
		name := object.Get[string](c, "name")
		if reason := reasonOf(object.Get[any](c, "state", "waiting")); reason != "" {
			return fmt.Sprintf("container %s is waiting, %s", name, text.Cut(reason, 200))
		}
		// Not its message, which is the container's own output and may hold anything.
		if code := object.Get[int64](c, "state", "terminated", "exitCode"); code != 0 {
			return fmt.Sprintf("container %s exited with %d", name, code)
		}
	}
	for _, c := range object.Get[[]any](pod, "status", "conditions") {
		if object.Get[string](c, "status") == "False" && object.Get[string](c, "reason") != "PodCompleted" && reasonOf(c) != "" {
			return text.Cut(reasonOf(c), 200)
		}
	}
	if object.Get[string](pod, "status", "phase") == "Pending" {
		return "Pending"
	}
	return ""
}

// AddEvent takes a warning, and keeps it if it is about the object, one of its
// Pods or one of its ReplicaSets.
func (d *Diagnosis) AddEvent(e object.Map) {
	kind, name := object.Get[string](e, "involvedObject", "kind"), object.Get[string](e, "involvedObject", "name")
	hash, isChild := strings.CutPrefix(name, d.id.Name+"-")
	if kind == d.id.Kind && name == d.id.Name || kind == "Pod" && d.pods[name] ||
		kind == "ReplicaSet" && d.id.Kind == "Deployment" && isChild && !strings.Contains(hash, "-") {
		time := cmp.Or(object.Get[string](e, "lastTimestamp"), object.Get[string](e, "eventTime"))
		d.events = append(d.events, event{time, text.Cut(reasonOf(e), 300)})
	}
}

// String returns the diagnosis as one line.
func (d *Diagnosis) String() string {
	const few = 3
	parts := []string{d.reason}
	for _, reason := range d.reasons[:min(len(d.reasons), few)] {
		parts = append(parts, fmt.Sprintf("pod %s: %s", text.Few(d.podsBy[reason], 1), reason))
	}
	slices.SortStableFunc(d.events, func(a, b event) int { return strings.Compare(b.time, a.time) })
	for limit, i := len(parts)+few, 0; i < len(d.events) && len(parts) < limit; i++ {
		if part := "event " + d.events[i].text; !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "; ")
}
