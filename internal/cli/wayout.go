package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/input"
	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
)

// printWayOut prints the command that gets past all that stopped the run, if
// flags alone can.
func (s *session) printWayOut() {
	var extra []string
	for _, p := range s.problems() {
		if p.Severity == apply.Warning {
			continue
		}
		if p.Flags == nil {
			return
		}
		if words := shellWords(p.Flags); !slices.Contains(extra, words) {
			extra = append(extra, words)
		}
	}
	if extra != nil {
		s.console.say("If that is what you want, run:")
		s.console.say(fmt.Sprintf("  %s %s %s", s.name, shellWords(withoutCredentials(s.args)), strings.Join(extra, " ")))
	}
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.Shell(word)
	}
	return strings.Join(quoted, " ")
}

func withoutCredentials(args []string) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" }) // flags are to follow
	for i, arg := range args {
		switch {
		case i > 0 && args[i-1] == "--token":
			args[i] = "***"
		case strings.HasPrefix(arg, "--token="):
			args[i] = "--token=***"
		case strings.Contains(arg, "://"):
			args[i] = input.RedactURL(arg)
		}
	}
	return args
}
