package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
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
	for _, name := range []string{"wait", "timeout", "logs", "show-managed-fields"} {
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
	if err == nil && slices.ContainsFunc(s.plan.Changes, (*apply.Change).Differs) {
		err = errDifferences
	}
	s.printDiffSummary(err, form)
	return err
}

func writes(c *apply.Change) bool { return c.Action.Writes() }

func (s *session) printDiffSummary(err error, form string) {
	switch {
	case err == nil:
		s.console.say("No differences in " + text.Count(len(s.plan.Changes), "object") + s.countIgnored() + ".")
	case errors.Is(err, errDifferences):
		differing, unchecked := 0, 0
		for _, c := range s.plan.Changes {
			if c.Differs() {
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
