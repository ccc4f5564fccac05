package cli

import (
	"context"
	"os"
	"slices"
	"time"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kapply/kapply/internal/input"
	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/split"
)

// session is one run of a command that makes a plan.
type session struct {
	*app
	*runFlags

	printer       printers.ResourcePrinter
	started       time.Time
	client        *apply.Client
	plan          *apply.Plan    // nil if there is none
	failed        *apply.Plan    // the first plan, once the run has gone on to its rollback
	objects       []split.Object // kept for --confirm, which plans again
	inputProblems []apply.Problem
	printed       map[problemKey]bool
}

func (a *app) newSession(f *runFlags) *session {
	s := &session{app: a, runFlags: f, started: time.Now(), printed: map[problemKey]bool{}}
	s.sources.Stdin = a.stdin
	s.options.OnProgress, s.options.OnWait, s.options.OnReplan = a.console.setProgress, a.console.setWaiting, s.review
	s.options.OnLockWait = func(lock apply.Lock) {
		a.console.label("note", "waiting for the set's lock, which is held by "+lock.String())
	}
	return s
}

// makePlan reads the input and plans it. It plans even if some of the input is
// unreadable, so that one run reports everything; such a plan is never executed.
func (s *session) makePlan(ctx context.Context) (err error) {
	s.console.startProgress()
	defer s.console.stopProgress()
	content := input.Read(ctx, s.sources)
	if err := s.report.claim(content); err != nil {
		return err
	}
	s.noteInputProblems(apply.Warning, content.Warnings)
	s.noteInputProblems(apply.Error, content.Errors)
	unreadable := len(content.Errors) > 0
	if unreadable && len(content.Objects) == 0 {
		return apply.ErrFailed
	}
	if unreadable { // what could not be read has not left
		s.options.Prune, s.options.MaxPrune = false, ""
	}
	s.client, err = s.connect(&s.options)
	if err != nil {
		return err
	}
	if s.defaultNamespace != "" {
		s.options.Namespace, s.options.EnforceNamespace = s.defaultNamespace, false
	}
	if s.confirm {
		s.objects = content.Objects
	}
	s.plan, err = s.client.Plan(ctx, content.Objects, s.options)
	if err != nil {
		return err
	}
	ignoresAFile := s.noteFilesAsPaths()
	prunesAfterGaps := s.noteGapsBeforePrune(content.Gaps)
	if ignoresAFile || unreadable || prunesAfterGaps {
		return apply.ErrFailed
	}
	return s.plan.Err()
}

func (s *session) noteInputProblems(severity apply.Severity, problems []split.Problem) {
	for _, p := range problems {
		s.inputProblems = append(s.inputProblems, apply.Problem{Severity: severity, Code: "input", Position: p.Position, Message: p.Message, Hint: p.Hint})
	}
}

// noteGapsBeforePrune makes errors of the input's gaps if the plan prunes anything,
// since that may be just what they held.
func (s *session) noteGapsBeforePrune(gaps []split.Problem) (found bool) {
	if !slices.ContainsFunc(s.plan.Changes, func(c *apply.Change) bool { return c.Action == apply.Pruned }) {
		return false
	}
	for i, p := range s.inputProblems {
		if slices.Contains(gaps, split.Problem{Position: p.Position, Message: p.Message, Hint: p.Hint}) {
			s.inputProblems[i].Severity = apply.Error
			s.inputProblems[i].Message += ", so --prune may take objects that have not left"
			found = true
		}
	}
	return found
}

// noteFilesAsPaths stops a run whose user believes that --ignore leaves a file out.
// It goes by what matched, since a folder may well be called data or spec.
func (s *session) noteFilesAsPaths() (found bool) {
	for _, p := range s.plan.Problems() {
		if _, err := os.Stat(p.Field); err == nil && p.Code == "unmatched" {
			p.Severity, p.Message, p.Hint = apply.Error, p.Field+" names a file, and no field", takesAField
			s.inputProblems, found = append(s.inputProblems, p), true
		}
	}
	return found
}

func (s *session) changes() []*apply.Change {
	if s.plan == nil {
		return nil
	}
	return s.plan.Changes
}

// waveNames returns the wave of each write, if there are several.
func waveNames(p *apply.Plan) map[*apply.Change]string {
	if p == nil {
		return nil
	}
	waves, names := p.Waves(), map[*apply.Change]string{}
	for _, wave := range waves {
		for _, c := range wave.Changes {
			names[c] = wave.Name
		}
	}
	if len(waves) < 2 {
		return nil
	}
	return names
}

func (s *session) problems() []apply.Problem {
	if s.plan == nil {
		return s.inputProblems
	}
	return append(s.plan.Problems(), s.inputProblems...)
}

// generalProblems returns the problems that no change carries.
func generalProblems(changes []*apply.Change, all []apply.Problem) (problems []apply.Problem) {
	planned := map[apply.Ref]bool{}
	for _, c := range changes {
		planned[c.Ref] = true
	}
	for _, p := range all {
		if !planned[p.Object] {
			p.Message = describe(apply.Problem{Object: p.Object, Message: p.Message})
			problems = append(problems, p)
		}
	}
	return problems
}
