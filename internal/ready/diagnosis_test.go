package ready

import (
	"fmt"
	"testing"

	"github.com/kapply/kapply/internal/object"
)

func podWith(name, status string) string {
	return fmt.Sprintf("metadata: {name: %s}, status: {%s}", name, status)
}

func eventAbout(kind, name, reason string, second int) string {
	return fmt.Sprintf(`involvedObject: {kind: %s, name: %s}, reason: %s, lastTimestamp: "2026-01-01T00:00:%02dZ"`, kind, name, reason, second)
}

func TestDiagnosis(t *testing.T) {
	const badImage = `containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: no such tag}}}]`
	for _, test := range []struct {
		name         string
		pods, events []string
		want         string
	}{
		{
			name: "Pods with one reason are named together",
			pods: []string{podWith("a", badImage), podWith("b", "phase: Running"), podWith("c", badImage), podWith("d", "phase: Pending")},
			want: "slow; pod a and 1 more: container app is waiting, ErrImagePull: no such tag; pod d: Pending",
		},
		{
			name: "an init container comes first, without its output",
			pods: []string{podWith("a", badImage+`, initContainerStatuses: [{name: init, state: {terminated: {exitCode: 2, message: hunter2}}}]`)},
			want: "slow; pod a: container init exited with 2",
		},
		{
			name: "a condition speaks where no container does",
			pods: []string{
				podWith("a", `phase: Pending, conditions: [{status: "False", reason: Unschedulable, message: no nodes}]`),
				podWith("b", `phase: Succeeded, conditions: [{status: "False", reason: PodCompleted}]`),
			},
			want: "slow; pod a: Unschedulable: no nodes",
		},
		{
			name: "events about other objects are left out",
			pods: []string{podWith("a", "phase: Running")},
			events: []string{
				eventAbout("Deployment", "web", "Own", 1), eventAbout("ReplicaSet", "web-5d9c", "OfReplicaSet", 2), eventAbout("Pod", "a", "OfPod", 3),
				eventAbout("Service", "web", "Other", 4), eventAbout("ReplicaSet", "web-admin-5d9c", "Other", 5), eventAbout("Pod", "z", "Other", 6),
			},
			want: "slow; event OfPod; event OfReplicaSet; event Own",
		},
		{
			name: "the three newest events are shown, each once",
			events: []string{
				eventAbout("Deployment", "web", "A", 1), eventAbout("Deployment", "web", "B", 2), eventAbout("Deployment", "web", "C", 3),
				eventAbout("Deployment", "web", "D", 4), eventAbout("Deployment", "web", "D", 5),
			},
			want: "slow; event D; event C; event B",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			decode := func(fields string) object.Map {
				content, err := object.Decode(toJSON(t, fields))
				if err != nil {
					t.Fatal(err)
				}
				return content
			}
			diagnosis := NewDiagnosis(object.ID{Group: "apps", Kind: "Deployment", Name: "web"}, Verdict{Reason: "slow"})
			for _, fields := range test.pods {
				diagnosis.AddPod(decode(fields))
			}
			for _, fields := range test.events {
				diagnosis.AddEvent(decode(fields))
			}
			if got := diagnosis.String(); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
