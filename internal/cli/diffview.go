package cli

import (
	"cmp"
	"context"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/diff"
)

// showLiveDiff is what apply shows before it writes. Failing to show it, as on a
// closed stderr, is no reason not to go on.
func (s *session) showLiveDiff() {
	objects, options := s.diffObjects(s.console.stderr, true)
	options.Brief = true
	if slices.ContainsFunc(s.plan.Changes, writes) {
		_ = s.console.write(s.console.stderr, func(w io.Writer) error { return diff.Review(w, objects, options) })
		s.console.say("")
	}
}

// diffObjects with forPeople shows a generated object and its predecessor as one.
func (s *session) diffObjects(w io.Writer, forPeople bool) (iter.Seq[diff.Object], diff.Options) {
	options := diff.Options{Color: s.console.colored(w), Full: s.full}
	var shown []*apply.Change
	var predecessors map[*apply.Change]*apply.Change
	if forPeople && !s.full {
		predecessors = predecessorsIn(s.changes())
	}
	succeeded := sets.New(slices.Collect(maps.Values(predecessors))...)
	onlySurprises := s.hasSurprise() // the rest has been reviewed
	for _, c := range s.changes() {
		switch {
		case onlySurprises && !isSurprise(c), succeeded.Has(c):
		case writes(c) || c.Action == apply.Unchecked || slices.ContainsFunc(c.Problems, stops):
			shown = append(shown, c)
		case c.Action == apply.Unchanged:
			options.Unchanged++
		}
	}
	return func(yield func(diff.Object) bool) {
		for _, p := range generalProblems(s.changes(), s.problems()) {
			o := diff.Object{Name: cmp.Or(p.Position.String(), "this run"), Errors: []string{p.Message}}
			if p.Severity == apply.Refusal {
				o.Refusals, o.Errors = o.Errors, nil
			}
			if stops(p) && !yield(o) {
				return
			}
		}
		waveOf, countsUnvalidated := waveNames(s.plan), s.hasManyUnvalidated()
		for _, c := range shown {
			o := diffObject(c)
			if old := predecessors[c]; old != nil {
				o.Before, o.After = c.Since(old)
				o.Notes = append(o.Notes, "it takes the place of "+old.Ref.String()+", which is pruned")
			}
			if countsUnvalidated && c.Action != apply.Unchecked {
				o.Notes = slices.DeleteFunc(o.Notes, func(note string) bool { return strings.HasPrefix(note, notValidated) })
			}
			if c.Runs && waveOf[c] != "" {
				o.Notes = append(o.Notes, "in "+waveOf[c])
			}
			if !yield(o) {
				return
			}
		}
	}, options
}

const (
	onlyMarks    = "no value changes, only kapply's record of it"
	notValidated = "not validated: "
)

func diffObject(c *apply.Change) diff.Object {
	o := diff.Object{
		Name: c.Ref.String(), Namespace: c.Ref.Namespace, Source: c.Position.String(),
		Refusals: messages(c, apply.Refusal), Errors: messages(c, apply.Error), Replaced: c.Action == apply.Replaced,
		WithStatus: true, // the plan has it only where a manifest can set it
	}
	o.Before, o.After = c.BeforeAndAfter()
	if c.Runs {
		o.Notes = append(o.Notes, "it runs")
	}
	if c.Runs && slices.Equal(o.Before, o.After) { // nothing is lost, so it is no danger
		o.Replaced = false
	} else if o.Before != nil && slices.Equal(o.Before, o.After) {
		o.Notes = append(o.Notes, onlyMarks)
	}
	for _, addition := range c.Drift {
		o.Notes = append(o.Notes, "drift: "+addition)
	}
	if o.Unchecked = c.Action == apply.Unchecked; o.Unchecked {
		o.Notes = append(o.Notes, "unchecked: "+c.NotValidated)
	} else if c.NotValidated != "" {
		o.Notes = append(o.Notes, notValidated+c.NotValidated)
	}
	return o
}

func messages(c *apply.Change, severity apply.Severity) (messages []string) {
	for _, p := range c.Problems {
		if p.Severity == severity {
			messages = append(messages, p.Message)
		}
	}
	return messages
}

func (s *session) showDiff(ctx context.Context, form string) error {
	out := s.console.stdout
	objects, options := s.diffObjects(out, form == "review" || form == "markdown")
	switch form {
	case "json":
		return nil // it is written last, with the exit code
	case "external":
		return s.runExternalDiff(ctx, objects)
	case "name":
		var names strings.Builder
		for _, c := range s.changes() {
			if c.Differs() {
				names.WriteString(text.Line(c.Ref.String()) + "\n")
			}
		}
		return s.console.output(names.String())
	}
	view := map[string]func(io.Writer, iter.Seq[diff.Object], diff.Options) error{
		"review": diff.Review, "unified": diff.Unified, "markdown": diff.Markdown,
	}[form]
	return s.console.write(out, func(w io.Writer) error { return view(w, objects, options) })
}
