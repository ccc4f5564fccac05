package apply

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/work"
)

// run is the state of one Plan and its Execute. During a concurrent step, a task
// writes only to its own Change.
type run struct {
	kube      *kube.Client
	options   Options
	selector  labels.Selector
	planner   *plan.Planner
	limiter   *work.Limiter
	discovery *kube.Discovery
	plan      *Plan
	set       *set // nil without one

	input       map[object.ID]*Change
	unselected  map[object.ID]bool // in the input, but outside the selector
	definitions map[schema.GroupKind]*definition
	served      *kube.Catalog // fetched on first use
	// changing is the objects that the run writes. Tasks read it, so it is replaced
	// only between steps.
	changing map[object.ID]*Change

	matched    sync.Map // the ignore rules that matched something
	fatalErr   atomic.Pointer[error]
	started    time.Time // of Execute
	executed   atomic.Bool
	observer   observer
	compressor compressor
}

func newRun(client *kube.Client, options Options) (*run, error) {
	options = options.withDefaults()
	policy, selector, err := options.parse()
	if err != nil {
		return nil, err
	}
	r := &run{
		kube: client, options: options, selector: selector,
		planner: &plan.Planner{Policy: policy}, limiter: work.NewLimiter(options.Concurrency),
		input: map[object.ID]*Change{}, unselected: map[object.ID]bool{}, definitions: map[schema.GroupKind]*definition{},
	}
	r.plan = &Plan{run: r}
	if options.Set != "" {
		parent, _ := applyset.Parse(options.Set, options.SetNamespace) // parse has checked it
		r.set, r.planner.Set = newSet(parent), parent.SetID()
	}
	return r, nil
}

// fatal returns the error, if any, that would be every object's.
func (r *run) fatal(ctx context.Context) error {
	if err := r.fatalErr.Load(); err != nil {
		return cmp.Or(ctx.Err(), *err)
	}
	return ctx.Err()
}

// stopped reports whether no further write may start.
func (r *run) stopped(ctx context.Context) bool { return r.fatal(ctx) != nil || r.plan.Err() != nil }

func (r *run) report(p Problem) { r.plan.problems = append(r.plan.problems, p) }

// where returns the changes that meet a condition, in the plan's order.
func (r *run) where(condition func(*Change) bool) []*Change {
	return filter(r.plan.Changes, condition)
}

func filter(changes []*Change, condition func(*Change) bool) []*Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !condition(c) })
}

// each runs a task for each change, concurrently, and starts none after ctx has ended
// or the cluster has gone away.
func (r *run) each(ctx context.Context, changes []*Change, task func(*Change)) {
	group := r.limiter.Group()
	for _, c := range changes {
		group.Go(ctx, c.size(), func() {
			if r.fatal(ctx) == nil {
				task(c)
			}
		})
	}
	group.Wait()
}

func (r *run) noteChanging() {
	r.changing = map[object.ID]*Change{}
	for id, c := range r.input {
		if c.Action.Writes() {
			r.changing[id] = c
		}
	}
}
