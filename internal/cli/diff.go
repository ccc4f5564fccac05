package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/diff"
)

func (a *app) newDiff() *cobra.Command {
	s := a.newSession()
	s.options.Preview = true
	var form choice
	command := &cobra.Command{
		Use:   "diff -f PATH",
		Short: "Show what apply would change",
		Long: `Diff shows the plan that apply would execute with the same flags, and writes
nothing. Rights to get and list are enough. KUBECTL_EXTERNAL_DIFF, if set, takes
the place of the default view.

Exit codes: 0 no differences, 1 differences, 2 error or apply would fail,
3 apply would be refused.`,
		Example: a.examples(`
# Review an upgrade
kapply diff -R -f manifests/

# Make a comment for a pull request
kapply diff -f deploy/ -o markdown > comment.md

# List what would change, for a script
kapply diff -f deploy/ -o json | jq -r '.objects[] | select(.action != "unchanged") | .name'`),
		Args: s.noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if external := os.Getenv("KUBECTL_EXTERNAL_DIFF"); external != "" && !command.Flags().Changed("output") {
				form.value = "external"
			}
			err := s.diff(command, form.value)
			if form.value == "json" {
				return s.writeReport(command, "-", err)
			}
			return err
		},
	}
	flags := command.Flags()
	s.addApplyFlags(flags)
	s.addFullFlag(flags)
	form = choice{"review", []string{"review", "unified", "json", "markdown", "name"}}
	flags.VarP(&form, "output", "o", "The form of the diff: review, unified, json, markdown or name")
	// These shape no diff. Taking them lets a script give both commands one list of flags.
	s.addWaitFlags(flags)
	flags.Bool("show-managed-fields", false, "")
	for _, name := range []string{"wait", "timeout", "show-managed-fields"} {
		flags.Lookup(name).Hidden = true
	}
	return command
}

func (s *session) diff(command *cobra.Command, form string) error {
	ctx := command.Context()
	if err := s.completeOptions(command); err != nil {
		return err
	}
	err := s.makePlan(ctx)
	if s.plan != nil || errors.Is(err, apply.ErrFailed) {
		if err := s.showDiff(ctx, form); err != nil {
			return err
		}
		s.printNotes()
	}
	s.printProblems()
	if err == nil && slices.ContainsFunc(s.plan.Changes, writes) {
		err = errDifferences
	}
	s.printDiffSummary(err, form)
	return err
}

func writes(c *apply.Change) bool { return c.Action.Writes() }

func (s *session) showDiff(ctx context.Context, form string) error {
	out := s.console.stdout
	objects, options := s.diffObjects(out)
	switch form {
	case "json":
		return nil // it is written last, with the exit code
	case "external":
		return s.runExternalDiff(ctx, objects)
	case "name":
		var names strings.Builder
		for _, c := range s.changes() {
			if writes(c) {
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

// showLiveDiff is what apply shows before it writes. Failing to show it, as on a
// closed stderr, is no reason not to go on.
func (s *session) showLiveDiff() {
	objects, options := s.diffObjects(s.console.stderr)
	options.Brief = true
	if slices.ContainsFunc(s.plan.Changes, writes) {
		_ = s.console.write(s.console.stderr, func(w io.Writer) error { return diff.Review(w, objects, options) })
		s.console.say("")
	}
}

func (s *session) diffObjects(w io.Writer) (iter.Seq[diff.Object], diff.Options) {
	options := diff.Options{Color: s.console.colored(w), Full: s.full}
	var shown []*apply.Change
	for _, c := range s.changes() {
		switch {
		case writes(c) || len(messages(c, apply.Error))+len(messages(c, apply.Refusal)) > 0:
			shown = append(shown, c)
		case c.Action == apply.Unchanged:
			options.Unchanged++
		}
	}
	return func(yield func(diff.Object) bool) {
		for _, p := range s.generalProblems() {
			o := diff.Object{Name: cmp.Or(p.Position.String(), "this run"), Errors: []string{p.Message}}
			if p.Severity == apply.Refusal {
				o.Refusals, o.Errors = o.Errors, nil
			}
			if p.Severity != apply.Warning && !yield(o) {
				return
			}
		}
		for _, c := range shown {
			if !yield(diffObject(c)) {
				return
			}
		}
	}, options
}

const onlyMarks = "no value changes, only kapply's record of it"

func diffObject(c *apply.Change) diff.Object {
	o := diff.Object{
		Name: c.Ref.String(), Namespace: c.Ref.Namespace, Source: c.Position.String(),
		Refusals: messages(c, apply.Refusal), Errors: messages(c, apply.Error), Replaced: c.Action == apply.Replaced,
		WithStatus: true, // the plan has it only where a manifest can set it
	}
	o.Before, o.After = c.BeforeAndAfter()
	if o.Before != nil && slices.Equal(o.Before, o.After) {
		o.Notes = append(o.Notes, onlyMarks)
	}
	if c.NotValidated != "" {
		o.Notes = append(o.Notes, "not validated: "+c.NotValidated)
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

func (s *session) printDiffSummary(err error, form string) {
	switch {
	case err == nil:
		s.console.say("No differences in " + text.Count(len(s.plan.Changes), "object") + s.countIgnored() + ".")
	case errors.Is(err, errDifferences):
		differing, unchecked := 0, 0
		for _, c := range s.plan.Changes {
			if writes(c) {
				differing++
			}
			if c.NotValidated != "" {
				unchecked++
			}
		}
		line := "Differences in " + text.Count(differing, "object") + s.countIgnored()
		if unchecked > 0 && form != "review" {
			line += "; " + text.Count(unchecked, "object") + " not validated"
		}
		if form == "unified" || form == "external" { // these have no place to say so
			s.printGrouped("differs", "differ", func(c *apply.Change) []string {
				return slices.DeleteFunc(diffObject(c).Notes, func(note string) bool { return note != onlyMarks })
			})
		}
		s.console.say(line + ".")
	case errors.Is(err, apply.ErrFailed), errors.Is(err, apply.ErrRefused):
		s.console.say(s.countProblems() + ". Apply would write nothing.")
		s.printWayOut()
	}
}
