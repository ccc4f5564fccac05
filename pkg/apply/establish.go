package apply

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/kube"
)

// awaitEstablished returns when new CRDs can be used. It asks discovery, whose answer
// is tiny. Reading the CRDs themselves would slow down the server that has yet to
// establish them, so it does that only when nothing has happened for a while.
func (r *run) awaitEstablished(ctx context.Context, crds []*Change) {
	const quiet = 2 * time.Second
	resources := map[*Change][]kube.Resource{}
	for _, c := range crds {
		resources[c] = definitionIn(c.manifest.JSON).resources()
	}
	start, lastNews := time.Now(), time.Now()
	for pause := 10 * time.Millisecond; len(crds) > 0 && kube.Sleep(ctx, pause) == nil; pause = min(2*pause, 100*time.Millisecond) {
		served, before, stalled := map[schema.GroupVersion][]kube.Resource{}, len(crds), time.Since(lastNews) > quiet
		crds = filter(crds, func(c *Change) bool {
			established, err := r.isServed(ctx, resources[c], served)
			if err == nil && !established && stalled {
				err = r.checkNames(ctx, c)
			}
			if err != nil {
				r.reportFailure(c, err)
			} else if !established && time.Since(start) > r.options.Timeout {
				c.fail(codeNotReady, fmt.Sprintf("it was not established within %s", r.options.Timeout), "look at its status.conditions")
			}
			return err == nil && !established && !c.failed()
		})
		if stalled || len(crds) < before {
			lastNews = time.Now()
		}
	}
}

// isServed asks for each version once, and notes the answer in served.
func (r *run) isServed(ctx context.Context, resources []kube.Resource, served map[schema.GroupVersion][]kube.Resource) (_ bool, err error) {
	if len(resources) == 0 {
		return true, nil
	}
	gv := resources[0].GroupVersion()
	if _, asked := served[gv]; !asked {
		served[gv], err = r.kube.ServedNow(ctx, gv)
	}
	return slices.ContainsFunc(served[gv], func(s kube.Resource) bool { return s.Resource == resources[0].Resource }), err
}

func (r *run) checkNames(ctx context.Context, c *Change) error {
	data, err := r.kube.Get(ctx, c.target, kube.Whole)
	for _, condition := range definitionIn(data).Status.Conditions {
		if condition.Type == "NamesAccepted" && condition.Status == metav1.ConditionFalse { // this never clears by itself
			c.fail(codeRejected, "its names were not accepted: "+condition.Message, "another CRD of the group has one of them; change spec.names")
		}
	}
	return err
}
