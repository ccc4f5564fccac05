package apply

import (
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/fieldpath"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/pkg/split"
)

func (r *run) decide(c *Change) *plan.Decision { return r.decideOn(c, c.parseLive()) }

func (r *run) decideOn(c *Change, live *object.Live) *plan.Decision {
	if r.options.deletes() || c.manifest.JSON == nil {
		return r.planner.DecideDeletion(c.id(), live)
	}
	return r.planner.Decide(c.manifest, live)
}

// record makes a decision the change's, in place of any earlier one.
func (r *run) record(c *Change, d *plan.Decision) {
	c.Action, c.Mode, c.ModeReason = actionOf(d.Action), Mode(d.Mode), d.ModeReason
	if c.Action == Deleted && r.options.Prune {
		c.Action = Pruned
	}
	c.Ignored, c.Kept, c.fingerprint = d.Ignored, d.Kept, d.Fingerprint
	for _, rule := range d.Matched {
		r.matched.Store(rule, true)
	}
	if c.delta = (retained{}); !c.Action.Writes() {
		c.live, c.NotValidated = retained{}, ""
	} else if d.Before != nil || d.Settled {
		c.delta = retain(object.Encode(object.MergePatch(c.base(d.Before), d.After)))
	}
	r.compressor.shrink(&c.live, c.manifest.JSON)
	r.compressor.shrink(&c.delta, c.manifest.JSON)
	c.dropFindings(func(Problem) bool { return true })
	for _, f := range d.Findings {
		p := c.problemOf(f)
		c.findings = append(c.findings, p)
		c.report(p)
	}
}

func actionOf(action plan.Action) Action {
	return [...]Action{
		plan.Undecided: Undecided, plan.Unchanged: Unchanged, plan.Create: Created,
		plan.Update: Configured, plan.Adopt: Adopted, plan.Missing: Missing, plan.Replace: Replaced, plan.Delete: Deleted,
	}[action]
}

func (c *Change) dropFindings(match func(Problem) bool) {
	c.findings = slices.DeleteFunc(c.findings, func(f Problem) bool {
		if match(f) {
			c.Problems = slices.DeleteFunc(c.Problems, f.sameAs)
		}
		return match(f)
	})
}

func (c *Change) problemOf(f plan.Finding) Problem {
	p := Problem{
		Severity: Severity(f.Severity), Code: string(f.Code), Position: c.positionOf(f.Path),
		Field: f.Path.String(), Message: f.Message, Hint: f.Hint, Flags: f.Flags,
	}
	if f.Earlier != nil {
		p.Message += fmt.Sprintf(", on lines %d and %d", c.positionOf(f.Earlier).Line, p.Position.Line)
	}
	return p
}

func (c *Change) positionOf(path fieldpath.Path) split.Position {
	if len(path) == 0 {
		return c.Position
	}
	written := c.asWritten()
	_, route := path.Find(written)
	if object.IsSecret(written) && path[0].Field == "data" {
		if _, folded := append(fieldpath.Path{}.Field("stringData"), path[1:]...).Find(written); len(folded) >= len(route) {
			route = folded
		}
	}
	return c.source.PositionOf(route...)
}

// asWritten returns the manifest before any normalising, or nil if it is no object.
func (c *Change) asWritten() object.Map {
	content, _ := object.Decode(c.source.JSON)
	return content
}
