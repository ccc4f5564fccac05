// Package ready tells from an object's status whether its rollout has worked, and
// if not, why.
package ready

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kapply/kapply/internal/object"
)

// State is how far an object has come.
type State int

// The states.
const (
	Waiting State = iota
	Ready
	Failed // waiting longer will not help
)

// Verdict is the state of an object, with the reason.
type Verdict struct {
	State       State
	Reason      string
	PodSelector string // for a workload that is not ready
}

// Judge reads an object's JSON, which is nil if the object does not exist.
func Judge(data []byte) Verdict {
	content, err := object.Decode(data)
	if err != nil {
		return Verdict{State: Failed, Reason: "it has been deleted"}
	}
	v := judge(&unstructured.Unstructured{Object: content})
	if v.State == Ready {
		return v
	}
	if selector, err := object.Unmarshal[metav1.LabelSelector](object.Encode(object.Get[any](content, "spec", "selector"))); err == nil {
		if parsed, err := metav1.LabelSelectorAsSelector(&selector); err == nil {
			v.PodSelector = parsed.String()
		}
	}
	if wanted, ok := object.Get[any](content, "spec", "replicas").(int64); ok {
		count := func(field string) int64 { return object.Get[int64](content, "status", field) }
		v.Reason += fmt.Sprintf("; of %d replicas, %d are updated and %d ready", wanted, count("updatedReplicas"), count("readyReplicas"))
	}
	return v
}

func judge(u *unstructured.Unstructured) Verdict {
	kind := u.GroupVersionKind().GroupKind().String()
	switch phase := object.Get[string](u.Object, "status", "phase"); {
	case kind == "Job.batch": // kstatus calls a Job current as soon as it runs
		return judgeJob(u.Object)
	case kind == "Pod" && phase == "Failed": // and a Pod, once it has ended either way
		return Verdict{State: Failed, Reason: cmp.Or(object.Get[string](u.Object, "status", "reason"), "its phase is Failed")}
	case kind == "APIService.apiregistration.k8s.io" && condition(u.Object, "Available") == "":
		return Verdict{Reason: "it is not available"}
	}
	result, err := status.Compute(u)
	switch {
	case err != nil: // its status does not follow the conventions, so it will never say more
		return Verdict{State: Ready}
	case result.Status == status.CurrentStatus:
		return Verdict{State: Ready}
	case result.Status == status.FailedStatus && kind != "Pod": // a Pod can get out of a crash loop
		return Verdict{State: Failed, Reason: result.Message}
	}
	return Verdict{Reason: result.Message}
}

func judgeJob(job object.Map) Verdict {
	if reason := cmp.Or(condition(job, "Failed"), condition(job, "FailureTarget")); reason != "" {
		return Verdict{State: Failed, Reason: reason}
	}
	if condition(job, "Complete") != "" {
		return Verdict{State: Ready}
	}
	count := func(field string) int64 { return object.Get[int64](job, "status", field) }
	return Verdict{Reason: cmp.Or(condition(job, "Suspended"),
		fmt.Sprintf("it has not completed: %d active, %d succeeded, %d failed", count("active"), count("succeeded"), count("failed")))}
}

// condition describes a condition that is true, and returns "" for any other.
func condition(content object.Map, name string) string {
	for _, c := range object.Get[[]any](content, "status", "conditions") {
		if object.Get[string](c, "type") == name && object.Get[string](c, "status") == "True" {
			return cmp.Or(reasonOf(c), name)
		}
	}
	return ""
}

func reasonOf(value any) string {
	return strings.Trim(object.Get[string](value, "reason")+": "+object.Get[string](value, "message"), ": ")
}
