package cli

import (
	"bytes"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kapply/kapply/pkg/apply"
)

// completeOutput settles what goes to stdout: result lines, names, objects in one
// of kubectl's forms, or the report.
func (s *session) completeOutput() (err error) {
	s.options.OnDone = s.printResult
	if s.printFlags.OutputFlagSpecified() || *s.printFlags.TemplatePrinterFlags.TemplateArgument != "" {
		if s.report.path == "-" {
			return usage("-o and --report - both need stdout", "give --report a file")
		}
		s.printer, err = s.printFlags.ToPrinter()
		if err != nil {
			return err
		}
		s.options.KeepObjects = *s.printFlags.OutputFormat != "name" && *s.printFlags.OutputFormat != "" ||
			*s.printFlags.TemplatePrinterFlags.TemplateArgument != ""
	}
	return nil
}

func (s *session) isResult(c *apply.Change) bool {
	return c.Outcome == apply.Done || s.dryRunKind() != ""
}

// printResult prints an object's line of stdout, in kubectl's words.
func (s *session) printResult(c *apply.Change) {
	switch {
	case !s.isResult(c), s.report.path == "-", s.options.KeepObjects:
	case c.Action == apply.Unchanged && s.verbose == 0 && s.printer == nil && terminalWidth(s.console.stdout) > 0:
		// The closing line counts them, and the diff stays on the screen.
	case *s.printFlags.OutputFormat != "name":
		suffix := map[string]string{"client": " (dry run)", "server": " (server dry run)"}[s.dryRunKind()]
		s.console.result(fmt.Sprintf("%s %s%s", c.Ref, c.Action, suffix))
	case c.Action != apply.Missing && c.Action != apply.Skipped:
		s.console.result(c.Ref.String())
	}
}

// printObjects prints one object by itself and any other number as a List, as
// kubectl does.
func (s *session) printObjects() error {
	if !s.options.KeepObjects {
		return nil
	}
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List", "metadata": map[string]any{}}}
	for _, c := range s.plan.Changes {
		if data := c.Object(); data != nil && s.isResult(c) {
			var item unstructured.Unstructured
			if err := item.UnmarshalJSON(data); err != nil {
				return fmt.Errorf("%s cannot be printed", c.Ref) // err would quote it
			}
			list.Items = append(list.Items, item)
		}
	}
	var printed runtime.Object = list
	if len(list.Items) == 1 {
		printed = &list.Items[0]
	}
	var out bytes.Buffer
	if err := s.printer.PrintObj(printed, &out); err != nil {
		return err
	}
	// A template's output is a script's data, to be changed only on its way to a screen.
	result := out.String()
	if terminalWidth(s.console.stdout) > 0 || *s.printFlags.OutputFormat == "json" {
		result = escapeControls(result)
	}
	return s.console.output(result)
}
