package ready

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func toJSON(t *testing.T, fields string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const (
	deployment = `apiVersion: apps/v1, kind: Deployment, metadata: {name: web, generation: 2},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}, `
	rolledOut = `replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2,
  conditions: [{type: Available, status: "True"}]`
	job        = `apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, `
	pod        = `apiVersion: v1, kind: Pod, metadata: {name: web}, `
	apiService = `apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com}, `
	widget     = `apiVersion: example.com/v1, kind: Widget, metadata: {name: a, generation: 1}, `
)

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		name, object string
		want         State
		reason       string // a part of it
	}{
		{"a kind with no status", `apiVersion: v1, kind: ConfigMap, metadata: {name: a}`, Ready, ""},
		{"a finished rollout", deployment + `status: {observedGeneration: 2, ` + rolledOut + `}`, Ready, ""},
		{"the status of the rollout before", deployment + `status: {observedGeneration: 1, ` + rolledOut + `}`, Waiting, "generation"},
		{"a rollout under way", deployment + `status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1}`,
			Waiting, "of 2 replicas, 1 are updated and 0 ready"},
		{"a rollout past its deadline",
			deployment + `status: {observedGeneration: 2, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}`,
			Failed, "deadline"},
		{"a running Job", job + `status: {startTime: "2026-01-01T00:00:00Z", active: 1, failed: 2}`, Waiting, "1 active, 0 succeeded, 2 failed"},
		{"a suspended Job", job + `status: {conditions: [{type: Suspended, status: "True"}]}`, Waiting, "Suspended"},
		{"a complete Job", job + `status: {conditions: [{type: Failed, status: "False"}, {type: Complete, status: "True"}]}`, Ready, ""},
		{"a failed Job", job + `status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, message: too often}]}`,
			Failed, "BackoffLimitExceeded: too often"},
		{"a Job that is bound to fail", job + `status: {conditions: [{type: FailureTarget, status: "True"}]}`, Failed, "FailureTarget"},
		{"a Pod that has succeeded", pod + `status: {phase: Succeeded}`, Ready, ""},
		{"an evicted Pod", pod + `status: {phase: Failed, reason: Evicted}`, Failed, "Evicted"},
		{"a crash loop, which may end", pod + `status: {phase: Running, containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]}`,
			Waiting, "CrashLoop"},
		{"an API that is not available", apiService + `status: {conditions: [{type: Available, status: "False"}]}`, Waiting, "not available"},
		{"an API that is available", apiService + `status: {conditions: [{type: Available, status: "True"}]}`, Ready, ""},
		{"a custom resource that is not ready", widget + `status: {conditions: [{type: Ready, status: "False", message: no disk}]}`, Waiting, "no disk"},
		{"a status against the conventions", widget + `status: {observedGeneration: "1"}`, Ready, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := Judge(toJSON(t, test.object))
			if got.State != test.want || !strings.Contains(got.Reason, test.reason) {
				t.Errorf("got %+v, want state %d and %q", got, test.want, test.reason)
			}
		})
	}
}

func TestADeletedObjectHasFailed(t *testing.T) {
	if got, want := Judge(nil), (Verdict{State: Failed, Reason: "it has been deleted"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAWaitingWorkloadNamesItsPods(t *testing.T) {
	if got := Judge(toJSON(t, deployment+`status: {}`)).PodSelector; got != "app=web" {
		t.Errorf("the selector is %q", got)
	}
}
