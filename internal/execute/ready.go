package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/progress"
	"github.com/kapply/kapply/internal/ready"
	"github.com/kapply/kapply/internal/remote"
	"github.com/kapply/kapply/internal/text"
)

// waiter follows objects until they meet a condition, for at most the run's timeout.
// Each of its waits returns the changes, with a problem on those that did not.
type waiter struct {
	*remote.Client
	meter *progress.Meter
}

// awaitReady ends early when an object has failed for good.
func (w waiter) awaitReady(ctx context.Context, changes []*plan.Change) (judged []*plan.Change, problems plan.Problems) {
	limited, stop := context.WithTimeout(ctx, w.Options.Timeout)
	defer stop()
	w.meter.Expect(progress.Waiting, len(changes))
	verdicts, awaited := make([]ready.Verdict, len(changes)), make([]kube.Awaited, len(changes))
	for i, c := range changes {
		awaited[i] = kube.Awaited{Target: c.Target, Done: func(data []byte) bool {
			verdicts[i] = ready.Judge(data)
			switch verdicts[i].State {
			case ready.Ready:
				w.meter.Advance(progress.Waiting)
			case ready.Failed:
				stop()
			}
			return verdicts[i].State != ready.Waiting
		}}
	}
	err := w.Kube.Await(limited, awaited, kube.Whole)
	if err != nil && limited.Err() == nil {
		problems = plan.Problems{explain.While("waiting", err)}
	}

	judged = slices.Clone(changes)
	timedOut := errors.Is(limited.Err(), context.DeadlineExceeded)
	for i, v := range verdicts {
		c := changes[i]
		switch {
		case ctx.Err() != nil:
		case v.State == ready.Failed:
			judged[i] = c.With(plan.NewError(plan.CodeNotReady, "it failed: "+w.diagnose(ctx, c, v), ""))
		case v.State == ready.Waiting && timedOut:
			judged[i] = c.With(plan.NewError(plan.CodeNotReady, fmt.Sprintf("it is not ready after %s: %s", w.Options.Timeout, w.diagnose(ctx, c, v)), ""))
		}
	}
	return judged, problems
}

// diagnose adds what an object's Pods and events say. It is best effort: the user
// may have no right to read them.
func (w waiter) diagnose(ctx context.Context, c *plan.Change, v ready.Verdict) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	list := func(query kube.Query, add func(object.Map)) {
		const enough = 500
		seen := 0
		query.Namespace = c.ID.Namespace
		_, _ = w.Kube.List(ctx, query, func(item kube.Item) bool {
			content, _ := object.Decode(item.JSON)
			add(content)
			seen++
			return seen < enough
		})
	}
	diagnosis := ready.NewDiagnosis(c.ID, v)
	if v.PodSelector != "" {
		list(kube.Query{Resource: kube.Core("pods", "Pod"), Labels: v.PodSelector}, diagnosis.AddPod)
	}
	list(kube.Query{Resource: kube.Core("events", "Event"), Fields: "type=Warning"}, diagnosis.AddEvent)
	return text.Cut(diagnosis.String(), 2*explain.MaxMessage)
}
