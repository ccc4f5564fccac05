package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/ready"
	"github.com/kapply/kapply/internal/text"
)

// waitUntilReady follows every object of the input, the unchanged ones too: a rerun
// after a failed rollout must not pass.
func (r *run) waitUntilReady(ctx context.Context) {
	if !r.options.Wait || r.options.deletes() {
		return
	}
	changes := r.where(func(c *Change) bool {
		// A custom resource may have a status that is no subresource.
		return r.input[c.id()] == c && c.Action != Missing && (c.target.HasStatus || plan.StageOf(c.id()) == plan.CustomResources)
	})
	limited, stop := context.WithTimeout(ctx, r.options.Timeout)
	defer stop()
	r.begin(Waiting, len(changes))
	verdicts, awaited := make([]ready.Verdict, len(changes)), make([]kube.Awaited, len(changes))
	for i, c := range changes {
		awaited[i] = kube.Awaited{Target: c.target, Done: func(data []byte) bool {
			switch verdicts[i] = ready.Judge(data); verdicts[i].State {
			case ready.Ready:
				r.tick()
			case ready.Failed:
				stop()
			}
			return verdicts[i].State != ready.Waiting
		}}
	}
	err := r.kube.Await(limited, awaited, kube.Whole)
	if err != nil && limited.Err() == nil {
		r.reportError("waiting", err)
	}
	for i, c := range changes {
		switch v := verdicts[i]; {
		case ctx.Err() != nil:
		case v.State == ready.Failed:
			c.fail(codeNotReady, "it failed: "+r.diagnose(ctx, c, v), "")
		case v.State == ready.Waiting && errors.Is(limited.Err(), context.DeadlineExceeded):
			c.fail(codeNotReady, fmt.Sprintf("it is not ready after %s: %s", r.options.Timeout, r.diagnose(ctx, c, v)), "")
		}
	}
}

// diagnose adds what an object's Pods and events say. It is best effort: the user
// may have no right to read them.
func (r *run) diagnose(ctx context.Context, c *Change, v ready.Verdict) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	diagnosis := ready.NewDiagnosis(c.id(), v)
	list := func(resource, kind, labels, fields string, add func(object.Map)) {
		const enough = 500
		query, seen := kube.Query{Resource: kube.Core(resource, kind), Namespace: c.Ref.Namespace, Labels: labels, Fields: fields}, 0
		_, _ = r.kube.List(ctx, query, func(item kube.Item) bool {
			content, _ := object.Decode(item.JSON)
			add(content)
			seen++
			return seen < enough
		})
	}
	if v.PodSelector != "" {
		list("pods", "Pod", v.PodSelector, "", diagnosis.AddPod)
	}
	list("events", "Event", "", "type=Warning", diagnosis.AddEvent)
	return text.Cut(diagnosis.String(), 2*maxMessage)
}
