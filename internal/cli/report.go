package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
)

// report is the JSON form of a run. docs/json.md specifies it; within a version,
// fields and values are only ever added.
type report struct {
	Version  int             `json:"version"`
	Command  string          `json:"command"`
	DryRun   bool            `json:"dryRun"`
	ExitCode int             `json:"exitCode"`
	Objects  []reportObject  `json:"objects"`
	Problems []reportProblem `json:"problems"`
}

type reportObject struct {
	Group        string          `json:"group"`
	Kind         string          `json:"kind"`
	Namespace    string          `json:"namespace"`
	Name         string          `json:"name"`
	File         string          `json:"file,omitempty"`
	Line         int             `json:"line,omitempty"`
	Action       apply.Action    `json:"action"`
	Outcome      apply.Outcome   `json:"outcome"`
	Mode         apply.Mode      `json:"mode,omitempty"`
	ModeReason   string          `json:"modeReason,omitempty"`
	NotValidated string          `json:"notValidated,omitempty"`
	Wave         string          `json:"wave,omitempty"`
	Runs         bool            `json:"runs,omitempty"`
	Changes      []reportChange  `json:"changes"`
	Ignored      []string        `json:"ignored,omitempty"`
	Kept         []string        `json:"kept,omitempty"`
	Problems     []reportProblem `json:"problems"`
}

type reportChange struct {
	Path      string `json:"path"`
	Operation string `json:"op"`
}

type reportProblem struct {
	Severity apply.Severity      `json:"severity"`
	Code     string              `json:"code"`
	File     string              `json:"file,omitempty"`
	Line     int                 `json:"line,omitempty"`
	Field    string              `json:"field,omitempty"`
	Message  string              `json:"message"`
	Hint     string              `json:"hint,omitempty"`
	Flags    []string            `json:"flags,omitempty"`
	Rule     map[string][]string `json:"rule,omitempty"`
	Log      []string            `json:"log,omitempty"`
}

// writeReport reports a run that ended with outcome, and returns that, or else
// its own failure.
func (s *session) writeReport(command *cobra.Command, file string, outcome error) error {
	r, err := s.newReport(command, outcome)
	if err != nil {
		return err
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(r)
	if err == nil && file == "-" {
		err = s.console.output(escapeControls(out.String()))
	} else if err == nil {
		err = os.WriteFile(file, []byte(escapeControls(out.String())), 0o666)
	}
	if err != nil {
		s.console.printError(outcome)
		return fmt.Errorf("writing the report: %w", err)
	}
	return outcome
}

// escapeControls keeps line breaks. Its escapes are valid in a JSON string, where
// the encoder leaves DEL, C1 and the bidirectional controls raw.
func escapeControls(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = text.Line(lines[i])
	}
	return strings.Join(lines, "\n")
}

func (s *session) newReport(command *cobra.Command, outcome error) (report, error) {
	r := report{
		Version: 1, Command: command.Name(), DryRun: s.options.Preview || s.dryRunKind() != "",
		ExitCode: exitCode(command.Context(), command, outcome), Objects: []reportObject{}, Problems: []reportProblem{},
	}
	for _, p := range s.generalProblems() {
		r.Problems = append(r.Problems, newReportProblem(p))
	}
	if outcome != nil && !isReported(outcome) {
		h, _ := errors.AsType[hinted](outcome)
		r.Problems = append(r.Problems, reportProblem{Severity: apply.Error, Code: "fatal", Message: outcome.Error(), Hint: h.hint})
	}
	waveOf := s.waveNames()
	for _, c := range s.changes() {
		o, err := newReportObject(c)
		if err != nil {
			return r, err
		}
		o.Wave = waveOf[c]
		r.Objects = append(r.Objects, o)
	}
	return r, nil
}

func newReportObject(c *apply.Change) (reportObject, error) {
	o := reportObject{
		Group: c.Ref.Group, Kind: c.Ref.Kind, Namespace: c.Ref.Namespace, Name: c.Ref.Name, File: c.Position.File, Line: c.Position.Line,
		Action: c.Action, Outcome: c.Outcome, Mode: c.Mode, ModeReason: c.ModeReason, NotValidated: c.NotValidated,
		Runs: c.Runs, Changes: []reportChange{}, Ignored: c.Ignored, Kept: c.Kept, Problems: []reportProblem{},
	}
	for _, p := range c.Problems {
		o.Problems = append(o.Problems, newReportProblem(p))
	}
	changes, err := diffObject(c).Changes()
	for _, change := range changes {
		o.Changes = append(o.Changes, reportChange{change.Path, string(change.Operation)})
	}
	return o, err
}

func newReportProblem(p apply.Problem) reportProblem {
	problem := reportProblem{
		Severity: p.Severity, Code: p.Code, File: p.Position.File, Line: p.Position.Line,
		Field: p.Field, Message: p.Message, Hint: p.Hint, Flags: p.Flags, Log: p.Log,
	}
	if p.Rule != nil {
		problem.Rule = map[string][]string{p.Rule.Key: p.Rule.Values}
	}
	return problem
}
