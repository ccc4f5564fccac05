package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

// execute is apply, adopt and delete. The report is written however they end.
func (s *session) execute(command *cobra.Command, _ []string) error {
	err := cmp.Or(s.completeOptions(command), s.completeOutput())
	if err := s.report.check(s.sources); err != nil {
		return err
	}
	if err == nil {
		err = s.planAndWrite(command.Context())
	}
	if s.report.mayBeWritten {
		return s.writeReport(command, s.report.path, err)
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
	if s.liveDiff && (err == nil || errors.Is(err, apply.ErrRefused)) {
		s.showLiveDiff()
	}
	if err == nil {
		s.printNotes()
	}
	s.printProblems()
	if err == nil && terminal != nil {
		err = s.askToGoOn(ctx, terminal)
	}
	if err != nil {
		s.printStop(ctx, err)
		return err
	}

	err = s.write(ctx)
	s.printResting()
	s.printProblems()
	printErr := s.printObjects()
	s.printSummary(ctx, err)
	return cmp.Or(err, printErr)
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
