package cli

import (
	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

func (a *app) newRollback() *cobra.Command {
	f := &runFlags{options: apply.Options{Operation: apply.Rollback}}
	command := &cobra.Command{
		Use:   "rollback --applyset NAME [--to N]",
		Short: "Go back to an earlier revision of a set",
		Long: `Rollback applies the manifests of a stored revision and prunes the rest, with the
same diff and the same checks as apply. It runs no Job again, and it leaves in
place, with a warning, whatever holds data. It is itself a new revision.

Exit codes: 0 done, 1 error, 3 refused with nothing written.`,
		Example: a.examples(`
# Go back to the last revision that succeeded before the present one
kapply rollback --applyset shop -n shop --wait

# See what going back to revision 4 would change
kapply rollback --applyset shop -n shop --to 4 --dry-run=server`),
		Args: a.noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return a.newSession(f).execute(command) },
	}
	flags := command.Flags()
	flags.IntVar(&f.options.Revision, "to", 0, "The revision to go back to (default: the last successful one before the present state)")
	f.addRunFlags(flags)
	f.addDataLossFlag(flags)
	f.addUpsertFlag(flags)
	f.addOverrideFlags(flags)
	f.addExecuteFlags(command)
	f.addWaitFlags(flags)
	return command
}
