package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

// execute is each command that writes. The report is written however they end.
func (s *session) execute(command *cobra.Command) error {
	err := cmp.Or(s.complete(command, *s.config.Namespace), s.completeOutput())
	if isSameFile(s.planFile, s.report.path) {
		return usage("--report names the file of --plan", "put the report elsewhere")
	}
	if err := s.report.check(s.sources); err != nil {
		return err
	}
	if err == nil {
		err = s.planAndWrite(command.Context())
	}
	if s.report.mayBeWritten {
		return s.writeReport(command, err, s.report.path)
	}
	return err
}

func (s *session) planAndWrite(ctx context.Context) (err error) {
	var terminal *os.File
	if s.confirm && s.dryRunKind() == "" {
		terminal, err = openTerminal()
		if err != nil {
			return err
		}
		defer func() { _ = terminal.Close() }()
	}

	err = s.makePlan(ctx)
	s.showPlan(err)
	if err == nil && terminal != nil {
		err = s.confirmPlan(ctx, terminal)
	}
	if err != nil {
		s.printStop(ctx, err)
		return err
	}

	err = s.write(ctx)
	if s.failed == nil && errors.Is(err, apply.ErrRefused) { // when it was planned again
		s.printStop(ctx, err)
		return err
	}
	s.printResting()
	s.printProblems()
	printErr := s.printObjects()
	switch {
	case s.failed != nil:
		s.printSummary(cmp.Or(ctx.Err(), s.plan.Err()), ctx.Err() != nil)
	case err == nil || isReported(err):
		s.printSummary(err, ctx.Err() != nil)
	}
	return cmp.Or(err, printErr)
}

// showPlan takes what planning returned.
func (s *session) showPlan(err error) {
	s.announceRollback()
	if s.liveDiff && (err == nil || errors.Is(err, apply.ErrRefused)) || s.hasSurprise() {
		s.showLiveDiff()
	}
	if err == nil {
		s.printNotes()
	}
	s.printProblems()
}

func (s *session) write(ctx context.Context) error {
	if s.dryRunKind() != "" {
		for _, c := range s.plan.Changes {
			s.printResult(c)
		}
		return nil
	}
	s.console.startProgress()
	defer s.console.stopProgress()
	return s.client.Execute(ctx, s.plan)
}
