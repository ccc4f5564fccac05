package cli

import (
	"fmt"

	"github.com/kapply/kapply/pkg/apply"
)

// printResult prints an object's line of stdout, in kubectl's words.
func (s *session) printResult(c *apply.Change) {
	if c.Outcome != apply.Done && s.dryRunKind() == "" {
		return
	}
	suffix := map[string]string{"client": " (dry run)", "server": " (server dry run)"}[s.dryRunKind()]
	s.console.result(fmt.Sprintf("%s %s%s", c.Ref, c.Action, suffix))
}
