package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

func (a *app) newDiff() *cobra.Command {
	f := &runFlags{options: apply.Options{Preview: true}}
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

# Record what was reviewed, for apply --plan
kapply diff -f deploy/ -n shop --applyset shop --prune --report plan.json

# Make a comment for a pull request
kapply diff -f deploy/ -o markdown > comment.md

# List what would change, for a script
kapply diff -f deploy/ -o json | jq -r '.objects[] | select(.action != "unchanged") | .name'`),
		Args: a.noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if os.Getenv("KUBECTL_EXTERNAL_DIFF") != "" && !command.Flags().Changed("output") {
				form.value = "external"
			}
			if f.report.path == "-" {
				form.value, f.report.path = "json", ""
			}
			return a.newSession(f).diffAndReport(command, form.value)
		},
	}
	flags := command.Flags()
	f.addApplyFlags(flags)
	addFullFlag(flags, &f.full)
	form = choice{"review", []string{"review", "unified", "json", "markdown", "name"}}
	flags.VarP(&form, "output", "o", "The form of the diff: review, unified, json, markdown or name")
	flags.StringVar(&f.report.path, "report", "", "Also write the plan as JSON to this file, for apply --plan")
	flags.BoolVar(&f.options.SkipUnreadable, "skip-unreadable", false, "List what you may not read as unchecked, and show all the rest")
	// These shape no diff. Taking them lets a script give both commands one list of flags.
	f.addWaitFlags(flags)
	flags.Bool("show-managed-fields", false, "")
	for _, name := range []string{"wait", "timeout", "logs", "lock-timeout", "history", "note", "rollback-on-failure", "show-managed-fields"} {
		flags.Lookup(name).Hidden = true
	}
	return command
}

func (s *session) diffAndReport(command *cobra.Command, form string) error {
	err := s.diff(command, form)
	var files []string
	if form == "json" {
		files = append(files, "-")
	}
	if s.report.mayBeWritten {
		files = append(files, s.report.path)
	}
	return s.writeReport(command, err, files...)
}

func (s *session) diff(command *cobra.Command, form string) error {
	ctx := command.Context()
	err := s.complete(command, *s.config.Namespace)
	if err := cmp.Or(s.report.check(s.sources), err); err != nil {
		return err
	}
	err = s.makePlan(ctx)
	if s.plan != nil || errors.Is(err, apply.ErrFailed) {
		if err := s.diffView.showDiff(ctx, form); err != nil {
			return err
		}
		s.narrator.printNotes()
	}
	s.narrator.printProblems()
	if err == nil && slices.ContainsFunc(s.plan.Changes, (*apply.Change).Differs) {
		err = errDifferences
	}
	s.narrator.printDiffSummary(err, form)
	return err
}
