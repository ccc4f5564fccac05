package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
)

const filenameVariable = "KAPPLY_FILENAME"

// noArguments explains the likely reasons for a stray word.
func (s *session) noArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if strings.HasSuffix(args[0], "-last-applied") {
		return usage("kapply does not have kubectl's "+args[0], "`kubectl apply "+text.Shell(args[0])+"` works on objects that kapply applied client-side")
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
	o.DryRun = s.dryRunKind() != ""
	o.OnProgress, o.OnWait = s.console.setProgress, s.console.setWaiting
	o.OnReplan = s.review
	o.OnLockWait = func(lock apply.Lock) {
		s.console.label("note", "waiting for the set's lock, which is held by "+lock.String())
	}
	if o.Concurrency < 1 {
		return usage("--concurrency must be at least 1", "")
	}
	if s.defaultNamespace != "" && *s.config.Namespace != "" {
		return usage("--default-namespace cannot be combined with -n", "-n refuses objects of other namespaces and --default-namespace does not; keep one")
	}
	if err := cmp.Or(s.completeSet(), s.completeSources(command), s.completeRules(), s.release.complete(o), s.completeApproval()); err != nil {
		return err
	}
	if err := o.Validate(); err != nil {
		for _, path := range slices.Concat(o.Ignore, o.Unignore) {
			if _, statErr := os.Stat(path); statErr == nil {
				return hinted{err, takesAField}
			}
		}
		return hinted{err, "see `" + command.CommandPath() + " --help`"}
	}
	return nil
}

const takesAField = "--ignore takes a field, such as spec.replicas, not a file; to leave objects out, use -l or narrower -f flags"

// completeSet never takes the namespace from the context: a runner with another
// context would name another set.
func (s *session) completeSet() error {
	o := &s.options
	switch {
	case o.Set == "" && o.Prune:
		return usage("--prune needs --applyset", "name the set whose members may be deleted: --applyset NAME -n NAMESPACE")
	case o.Set == "" && o.Operation == apply.Rollback:
		return errNoSet()
	case o.Set == "" && (o.RollbackOnFailure || s.release.notes != nil):
		return usage("--rollback-on-failure and --note need --applyset", "only a set has a history: --applyset NAME -n NAMESPACE")
	case !o.Prune && o.MaxPrune != "" && o.Operation != apply.Rollback:
		return usage("--max-prune needs --prune", "add it, or leave the limit out")
	case o.Set == "" && o.SetNamespace != "":
		return usage("--applyset-namespace needs --applyset", "name the set")
	}
	o.SetNamespace = cmp.Or(o.SetNamespace, *s.config.Namespace, s.defaultNamespace)
	if o.Set != "" && o.SetNamespace == "" {
		return errNoSetNamespace()
	}
	return nil
}

func (s *session) completeSources(command *cobra.Command) error {
	sources := &s.sources
	sources.Stdin, sources.AllowEmpty = s.stdin, s.options.AllowEmpty
	switch name := os.Getenv(filenameVariable); {
	case sources.Kustomize != "" && (sources.Filenames != nil || sources.Recursive):
		return usage("-k cannot be combined with -f or -R", "add the files to the kustomization's resources")
	case sources.Kustomize != "", sources.Filenames != nil, s.options.Operation == apply.Rollback:
	case s.options.Operation == apply.Disown && s.options.Set != "":
		s.options.Operation = apply.DisownSet
	case s.options.Operation == apply.Delete && s.options.Set != "":
		s.options.Operation = apply.DeleteSet
	case s.options.Operation == apply.Delete, s.options.Operation == apply.Disown: // the environment must never choose what is deleted
		return usage("nothing to "+command.Name()+" was named", fmt.Sprintf("%s -f deploy/, or --applyset NAME -n NAMESPACE", command.CommandPath()))
	case name != "":
		sources.Filenames = []string{name}
	default:
		return usage("no manifests were named", fmt.Sprintf("%s -f deploy/, or set %s=deploy/ once", command.CommandPath(), filenameVariable))
	}
	return nil
}

func (s *session) completeApproval() (err error) {
	if s.planFile != "" {
		s.options.Approved, err = readApproval(s.planFile)
	}
	return err
}

// dryRunKind returns "client", "server", or "" for a real run.
func (s *session) dryRunKind() string {
	return map[string]string{"client": "client", "server": "server", "true": "server"}[s.dryRun.value]
}
