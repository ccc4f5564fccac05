package apply

import "sync"

// Phase is what a run is busy with.
type Phase string

// The phases.
const (
	Reading  Phase = "reading"
	Checking Phase = "checking"
	Writing  Phase = "writing"
	Waiting  Phase = "waiting"
	Deleting Phase = "deleting"
)

// Progress counts objects in a phase.
type Progress struct {
	Phase       Phase
	Done, Total int
}

// observer serialises the calls to OnProgress and OnDone.
type observer struct {
	sync.Mutex
	progress  Progress
	final     map[*Change]bool
	announced int // how many of the plan's changes OnDone has had
}

func (r *run) begin(phase Phase, total int) {
	r.updateProgress(func(p *Progress) { *p = Progress{Phase: phase, Total: total} })
}

func (r *run) tick() { r.updateProgress(func(p *Progress) { p.Done = min(p.Done+1, p.Total) }) }

func (r *run) updateProgress(update func(*Progress)) {
	if r.options.OnProgress == nil {
		return
	}
	r.observer.Lock()
	defer r.observer.Unlock()
	if update(&r.observer.progress); r.observer.progress.Total > 0 {
		r.options.OnProgress(r.observer.progress)
	}
}

// finish records an outcome, and announces those that are next in the plan's order.
func (r *run) finish(c *Change, outcome Outcome) {
	o := &r.observer
	o.Lock()
	defer o.Unlock()
	if o.final == nil {
		o.final = map[*Change]bool{}
	}
	c.Outcome, o.final[c] = outcome, true
	for ; o.announced < len(r.plan.Changes) && o.final[r.plan.Changes[o.announced]]; o.announced++ {
		if r.options.OnDone != nil {
			r.options.OnDone(r.plan.Changes[o.announced])
		}
	}
}

func (r *run) announceTheRest() {
	for _, c := range r.plan.Changes {
		r.finish(c, c.Outcome)
	}
}
