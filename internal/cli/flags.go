package cli

import (
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
)

const filenameVariable = "KAPPLY_FILENAME"

// Each add method defines a group of flags that commands share.

func (s *session) addInputFlags(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&s.sources.Filenames, "filename", "f", nil, "A file, a folder, a URL, or - for stdin; may be repeated")
	flags.BoolVarP(&s.sources.Recursive, "recursive", "R", false, "Read the subfolders of a folder too")
	flags.StringVarP(&s.sources.Kustomize, "kustomize", "k", "", "A folder with a kustomization, in place of -f")
	flags.StringVarP(&s.options.Selector, "selector", "l", "", "Work only on the objects that match this label selector")
	flags.IntVar(&s.options.Concurrency, "concurrency", apply.DefaultConcurrency, "How many requests to have in flight")
	flags.BoolVar(&s.preflight, "preflight", true, "Send every write as a dry run first")
}

func (s *session) addWriteFlags(flags *pflag.FlagSet) {
	addChoice(flags, &s.serverSide, "server-side", "true", "Apply server-side: auto (each object as it needs), true or false", "auto", "true", "false")
	addChoice(flags, &s.validate, "validate", "strict", "What to do with an unknown field: strict (or true), warn, or ignore (or false)", "strict", "warn", "ignore", "true", "false")
	flags.StringVar(&s.options.FieldManager, "field-manager", apply.DefaultFieldManager, "The name under which the server records kapply's fields")
	flags.BoolVar(&s.options.Upsert, "upsert", false, "Take objects that are not kapply's, and overwrite what differs")
	flags.StringArrayVar(&s.options.Ignore, "ignore", nil, "A field path that keeps its live value; may be repeated")
	flags.BoolVar(&s.options.WarningsAsErrors, "warnings-as-errors", false, "Treat the server's warnings as errors")
}

// addApplyFlags defines all that shapes the plan of apply, and so of diff.
func (s *session) addApplyFlags(flags *pflag.FlagSet) {
	s.addInputFlags(flags)
	s.addWriteFlags(flags)
	flags.BoolVar(&s.options.ForceConflicts, "force-conflicts", false, "Overwrite fields that another manager has changed")
}

func (s *session) addExecuteFlags(flags *pflag.FlagSet) {
	addChoice(flags, &s.dryRun, "dry-run", "server", "Write nothing: server (or true) checks each write, client only reads; or none (or false)", "none", "client", "server", "true", "false")
}

// noArguments explains the likely reasons for a stray word.
func (s *session) noArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := strconv.Atoi(args[0]); err == nil && len(args) == 1 && s.verbose > 0 {
		return nil // kubectl's "-v 6"
	}
	hint := fmt.Sprintf("name each manifest with -f: %s -f %s", command.CommandPath(), text.Shell(args[0]))
	command.Flags().Visit(func(flag *pflag.Flag) {
		if _, err := os.Stat(args[0]); err != nil && flag.NoOptDefVal != "" && followsFlag(s.args, flag.Name, args[0]) {
			hint = fmt.Sprintf("write --%s=%s, with an equals sign", flag.Name, text.Shell(args[0]))
		}
	})
	return usage(fmt.Sprintf("unexpected argument %q", args[0]), hint)
}

func followsFlag(args []string, flag, word string) bool {
	for i := 1; i < len(args); i++ {
		if args[i-1] == "--"+flag && args[i] == word {
			return true
		}
	}
	return false
}

// completeOptions turns the flags into options, and finds bad usage.
func (s *session) completeOptions(command *cobra.Command) error {
	o := &s.options
	o.Mode = map[string]apply.Mode{"true": apply.ServerSide, "false": apply.ClientSide}[s.serverSide.value]
	o.Validation = map[string]apply.Validation{
		"warn": apply.ValidationWarn, "ignore": apply.ValidationIgnore, "false": apply.ValidationIgnore,
	}[s.validate.value]
	o.SkipPreflight = !s.preflight || s.dryRunKind() == "client"
	o.Preview = o.Preview || s.dryRunKind() == "client"
	o.OnProgress = s.console.setProgress
	if o.Concurrency < 1 {
		return usage("--concurrency must be at least 1", "")
	}
	if err := s.completeSources(command); err != nil {
		return err
	}
	for _, path := range append(o.Ignore, o.Unignore...) {
		if info, err := os.Stat(path); err == nil && path != "" {
			s.warnOfFile(path, info.IsDir())
		}
	}
	if err := o.Validate(); err != nil {
		return hinted{err, "see `" + command.CommandPath() + " --help`"}
	}
	return nil
}

// warnOfFile does not fail: a folder may well be called spec or data.
func (s *session) warnOfFile(path string, isFolder bool) {
	what := "a file"
	if isFolder {
		what = "a folder"
	}
	s.console.label("hint", fmt.Sprintf("%s is %s, but --ignore takes a field, such as spec.replicas; to leave objects out, use -l or narrower -f flags", path, what))
}

func (s *session) completeSources(command *cobra.Command) error {
	sources := &s.sources
	sources.Stdin = s.stdin
	switch name := os.Getenv(filenameVariable); {
	case sources.Kustomize != "" && (sources.Filenames != nil || sources.Recursive):
		return usage("-k cannot be combined with -f or -R", "add the files to the kustomization's resources")
	case sources.Kustomize != "", sources.Filenames != nil:
	case name != "":
		sources.Filenames = []string{name}
	default:
		return usage("no manifests were named", fmt.Sprintf("%s -f deploy/, or set %s=deploy/ once", command.CommandPath(), filenameVariable))
	}
	return nil
}

// dryRunKind returns "client", "server", or "" for a real run.
func (s *session) dryRunKind() string {
	return map[string]string{"client": "client", "server": "server", "true": "server"}[s.dryRun.value]
}
