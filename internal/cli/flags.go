package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/kapply/kapply/pkg/apply"
)

// Each add method defines a group of flags that commands share.

func (s *session) addInputFlags(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&s.sources.Filenames, "filename", "f", nil, "A file, a folder, a URL, or - for stdin; may be repeated")
	flags.BoolVarP(&s.sources.Recursive, "recursive", "R", false, "Read the subfolders of a folder too")
	flags.StringVarP(&s.sources.Kustomize, "kustomize", "k", "", "A folder with a kustomization, in place of -f")
	flags.StringVarP(&s.options.Selector, "selector", "l", "", "Work only on the objects that match this label selector")
	flags.StringArrayVar(&s.ruleFiles, "rules", nil, "A file of rules that give policy to single objects; may be repeated (default $"+rulesVariable+")")
	flags.StringVar(&s.defaultNamespace, "default-namespace", "", "The namespace for objects that name none; unlike -n, it lets others name another")
	flags.BoolVar(&s.options.AllowEmpty, "allow-empty", false, "Accept an input that has no objects")
	s.addRunFlags(flags)
	if s.options.Operation != apply.Disown {
		s.addDataLossFlag(flags)
	}
}

func (s *session) addRunFlags(flags *pflag.FlagSet) {
	flags.IntVar(&s.options.Concurrency, "concurrency", apply.DefaultConcurrency, "How many requests to have in flight")
	flags.BoolVar(&s.preflight, "preflight", true, "Send every write as a dry run first")
	addSetFlags(flags, &s.options.Set, &s.options.SetNamespace)
	s.release.addTo(flags)
}

func (s *session) addDataLossFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&s.options.AllowDataLoss, "allow-data-loss", false, "Go ahead although stored resources, a Namespace's objects or a volume would be lost")
}

func (s *session) addUpsertFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&s.options.Upsert, "upsert", false, "Take objects that are not kapply's, and overwrite what differs")
}

func (s *session) addWriteFlags(flags *pflag.FlagSet) {
	addChoice(flags, &s.serverSide, "server-side", "true", "Apply server-side: auto (each object as it needs), true or false", "auto", "true", "false")
	addChoice(flags, &s.validate, "validate", "strict", "What to do with an unknown field: strict (or true), warn, or ignore (or false)", "strict", "warn", "ignore", "true", "false")
	flags.StringVar(&s.options.FieldManager, "field-manager", apply.DefaultFieldManager, "The name under which the server records kapply's fields")
	s.addUpsertFlag(flags)
	flags.StringArrayVar(&s.options.Ignore, "ignore", nil, "A field path that keeps its live value; may be repeated")
	flags.BoolVar(&s.options.WarningsAsErrors, "warnings-as-errors", false, "Treat the server's warnings as errors")
}

// addApplyFlags defines all that shapes the plan of apply, and so of diff.
func (s *session) addApplyFlags(flags *pflag.FlagSet) {
	s.addInputFlags(flags)
	s.addWriteFlags(flags)
	s.addOverrideFlags(flags)
	flags.BoolVar(&s.options.Prune, "prune", false, "Delete the set's members that have left the input; needs --applyset")
	flags.BoolVar(&s.options.RollbackOnFailure, "rollback-on-failure", false, "Wait, and if the run fails go back to the set's last successful revision")
	flags.StringSliceVar(&s.options.Drift, "drift", nil, "Remove the fields that these managers have added; patterns, separated by commas")
	flags.Lookup("drift").NoOptDefVal = "kubectl*"
}

func (s *session) addOverrideFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.options.ForceConflicts, "force-conflicts", false, "Overwrite fields that another manager has changed")
	flags.StringVar(&s.options.MaxPrune, "max-prune", "", "Refuse to prune more than this many members, or with a % this share of the set")
	flags.BoolVar(&s.options.Force, "force", false, "Delete and create anew an object whose only fault is an immutable field")
}

func (s *session) addExecuteFlags(command *cobra.Command) {
	flags := command.Flags()
	addChoice(flags, &s.dryRun, "dry-run", "server", "Write nothing: server checks each write, client only reads; or none", "none", "client", "server", "true", "false")
	flags.BoolVar(&s.liveDiff, "diff", true, "Show the diff on stderr before writing")
	flags.BoolVar(&s.confirm, "confirm", false, "Ask on the terminal before writing")
	flags.StringVar(&s.report.path, "report", "", "Write the results as JSON to this file, or to stdout with -")
	s.addFullFlag(flags)
	s.printFlags = genericclioptions.NewPrintFlags("")
	s.printFlags.AddFlags(command)
	flags.Lookup("output").Usage = "Print the objects in place of result lines: name, json, yaml, jsonpath=…, go-template=… and kubectl's other forms"
	flags.Lookup("template").Usage = "The template, or its file, for -o go-template and -o go-template-file"
}

func (s *session) addFullFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&s.full, "full", false, "Fold nothing in the diff")
}

func (s *session) addWaitFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.options.Wait, "wait", false, "Wait until every object is ready, and what is deleted is gone")
	flags.DurationVar(&s.options.Timeout, "timeout", apply.DefaultTimeout, "How long each wait may take")
	flags.BoolVar(&s.options.Logs, "logs", false, "When a wait fails, show the last lines of the failing container")
}
