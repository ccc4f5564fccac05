package kubelet

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// statusAt returns the status of a Pod that has been on the node for the given time.
func statusAt(pod *corev1.Pod, age time.Duration) corev1.PodStatus {
	status := *pod.Status.DeepCopy()
	if status.StartTime == nil {
		status.StartTime = new(metav1.Now())
	}
	restarts := pod.Spec.RestartPolicy == corev1.RestartPolicyAlways

	initialized := true
	status.InitContainerStatuses = nil
	for _, container := range pod.Spec.InitContainers {
		isSidecar := container.RestartPolicy != nil
		state := notStarted(container)
		if initialized {
			state = containerAt(container, role{ends: !isSidecar, restarts: restarts || isSidecar}, age)
		}
		initialized = state.Ready || hasSucceeded(state)
		status.InitContainerStatuses = append(status.InitContainerStatuses, state)
	}

	ready := true
	status.ContainerStatuses = nil
	for _, container := range pod.Spec.Containers {
		state := notStarted(container)
		if initialized {
			state = containerAt(container, role{ends: !restarts, restarts: restarts}, age)
		}
		ready = ready && state.Ready
		status.ContainerStatuses = append(status.ContainerStatuses, state)
	}

	status.Phase = phaseOf(status)
	setFlag(&status, corev1.PodInitialized, initialized)
	setFlag(&status, corev1.ContainersReady, ready)
	setFlag(&status, corev1.PodReady, ready)
	return status
}

func notStarted(container corev1.Container) corev1.ContainerStatus {
	return corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: waiting("PodInitializing", "")}
}

func phaseOf(status corev1.PodStatus) corev1.PodPhase {
	neverRan := func(c corev1.ContainerStatus) bool { return c.State.Waiting != nil && c.RestartCount == 0 }
	goesOn := func(c corev1.ContainerStatus) bool { return c.State.Terminated == nil }
	switch {
	case slices.ContainsFunc(status.InitContainerStatuses, hasFailed):
		return corev1.PodFailed
	case slices.ContainsFunc(status.ContainerStatuses, neverRan):
		return corev1.PodPending
	case slices.ContainsFunc(status.ContainerStatuses, goesOn):
		return corev1.PodRunning
	case slices.ContainsFunc(status.ContainerStatuses, hasFailed):
		return corev1.PodFailed
	default:
		return corev1.PodSucceeded
	}
}

// killedStatus returns the status of a Pod that was deleted before it ended.
func killedStatus(pod *corev1.Pod) corev1.PodStatus {
	status := *pod.Status.DeepCopy()
	status.Phase = corev1.PodFailed
	for i := range status.ContainerStatuses {
		container := &status.ContainerStatuses[i]
		if container.State.Running != nil {
			container.State = exited(killedCode, "")
			container.Ready = false
			container.Started = new(false)
		}
	}
	setFlag(&status, corev1.ContainersReady, false)
	setFlag(&status, corev1.PodReady, false)
	return status
}

func setFlag(status *corev1.PodStatus, name corev1.PodConditionType, holds bool) {
	condition := corev1.PodCondition{Type: name, Status: corev1.ConditionFalse}
	if holds {
		condition.Status = corev1.ConditionTrue
	}
	setCondition(status, condition)
}

// setCondition keeps the time of a condition that stays, as minReadySeconds counts from it.
func setCondition(status *corev1.PodStatus, condition corev1.PodCondition) {
	condition.LastTransitionTime = metav1.Now()
	i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == condition.Type })
	if i < 0 {
		status.Conditions = append(status.Conditions, condition)
		return
	}
	if status.Conditions[i].Status == condition.Status {
		condition.LastTransitionTime = status.Conditions[i].LastTransitionTime
	}
	status.Conditions[i] = condition
}
