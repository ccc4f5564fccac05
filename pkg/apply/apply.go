// Package apply brings a cluster in line with manifests of any size.
//
// [Client.Plan] works out what would change and checks it, and writes nothing.
// [Client.Execute] carries a plan out. What is wrong with an object is data, a
// [Problem] on its [Change], so that one run reports everything.
package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/pkg/split"
)

// What [Plan.Err] and [Client.Execute] return when the details are in the plan's
// problems. An error outranks a refusal.
var (
	ErrFailed  = errors.New("the run has errors")
	ErrRefused = errors.New("a guard refused the run")
)

// Client plans and executes against one cluster.
type Client struct {
	kube *kube.Client
}

// NewClient makes no request yet. cacheDir is where discovery is cached between
// processes, in kubectl's layout; "" asks the server in each run.
func NewClient(config *rest.Config, cacheDir string) (*Client, error) {
	client, err := kube.New(config, cacheDir)
	if err != nil {
		return nil, fmt.Errorf("setting up the connection: %w", err)
	}
	return &Client{client}, nil
}

// Plan decides what to do with each object. It returns an error only if there is
// no plan to show: the options are wrong, the cluster cannot be reached, or ctx
// has ended. Whether the plan can be executed is told by [Plan.Err].
func (c *Client) Plan(ctx context.Context, objects []split.Object, options Options) (*Plan, error) {
	r, err := newRun(c.kube, options)
	if err != nil {
		return nil, err
	}
	r.identify(objects)
	for _, step := range []func(context.Context){
		r.resolveKinds,
		r.readAndDecide,
		r.checkParent,
		r.planPrune,
		r.preflight,
		r.guardData,
	} {
		step(ctx)
		if err := r.fatal(ctx); err != nil {
			return nil, err
		}
	}
	r.warnOfUnmatchedRules()
	return r.plan, nil
}

// Execute writes a plan, once, and records each change's [Outcome] in it. It
// writes nothing if the plan has an error or a refusal.
//
// When ctx ends, Execute starts no new write, waits for those in flight, and
// returns ctx's error.
func (c *Client) Execute(ctx context.Context, p *Plan) error {
	r := p.run
	if r == nil || r.kube != c.kube || r.options.Preview || r.executed.Swap(true) {
		return errors.New("a plan can be executed only once, by the client that made it, and not if it is a preview")
	}
	if err := p.Err(); err != nil {
		return err
	}
	r.started = time.Now()
	defer r.announceTheRest()
	for _, c := range r.where(func(c *Change) bool { return !c.Action.Writes() }) {
		r.finish(c, Done)
	}
	for _, step := range []func(context.Context){
		r.growParent,
		r.writeInStages,
		r.waitUntilReady,
		r.deleteInStages,
		r.shrinkParent,
	} {
		step(ctx)
		if p.Err() != nil && ctx.Err() == nil {
			return ErrFailed // also for a refusal: by now something may have been written
		}
		if err := r.fatal(ctx); err != nil {
			return err
		}
	}
	return nil
}
