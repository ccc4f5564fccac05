package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/internal/input"
	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/split"
)

// session is one run of a command that makes a plan.
type session struct {
	*app

	// The flags.
	sources                      input.Sources
	options                      apply.Options
	serverSide, validate, dryRun choice
	preflight                    bool

	started       time.Time
	client        *apply.Client
	plan          *apply.Plan // nil if there is none
	inputProblems []apply.Problem
	printed       map[problemKey]bool
}

func (a *app) newSession() *session {
	return &session{app: a, started: time.Now(), printed: map[problemKey]bool{}}
}

// execute is apply, adopt and delete: plan, show, write, and say what happened.
func (s *session) execute(command *cobra.Command, _ []string) error {
	ctx := command.Context()
	if err := s.completeOptions(command); err != nil {
		return err
	}
	s.options.OnDone = s.printResult
	err := s.makePlan(ctx)
	s.printProblems()
	if err != nil {
		s.printStop(ctx, err)
		return err
	}
	s.printNotes()
	if s.dryRunKind() != "" {
		for _, c := range s.plan.Changes {
			s.printResult(c)
		}
	} else {
		s.console.startProgress()
		err = s.client.Execute(ctx, s.plan)
		s.console.stopProgress()
		s.printProblems()
	}
	s.printSummary(ctx, err)
	return err
}

// makePlan reads the input and plans it. It plans even if some of the input is
// unreadable, so that one run reports everything; such a plan is never executed.
func (s *session) makePlan(ctx context.Context) (err error) {
	s.console.startProgress()
	defer s.console.stopProgress()
	content := input.Read(ctx, s.sources)
	s.noteInputProblems(apply.Warning, content.Warnings)
	s.noteInputProblems(apply.Error, content.Errors)
	unreadable := len(content.Errors) > 0
	if unreadable && len(content.Objects) == 0 {
		return apply.ErrFailed
	}
	if s.client, err = s.connect(&s.options); err != nil {
		return err
	}
	if s.plan, err = s.client.Plan(ctx, content.Objects, s.options); err != nil {
		return err
	}
	if unreadable {
		return apply.ErrFailed
	}
	return s.plan.Err()
}

func (s *session) noteInputProblems(severity apply.Severity, problems []split.Problem) {
	for _, p := range problems {
		s.inputProblems = append(s.inputProblems, apply.Problem{Severity: severity, Code: "input", Position: p.Position, Message: p.Message, Hint: p.Hint})
	}
}

func (s *session) changes() []*apply.Change {
	if s.plan == nil {
		return nil
	}
	return s.plan.Changes
}

func (s *session) problems() []apply.Problem {
	if s.plan == nil {
		return s.inputProblems
	}
	return append(s.plan.Problems(), s.inputProblems...)
}
