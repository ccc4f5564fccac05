package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

func (a *app) newList() *cobra.Command {
	command := &cobra.Command{
		Use:   "list",
		Short: "List the sets, each with its latest revision",
		Example: a.examples(`
# What is deployed in the cluster, since when, and by whom
kapply list -A`),
	}
	v := a.newSetView(command)
	everywhere := command.Flags().BoolP("all-namespaces", "A", false, "List the sets of every namespace")
	command.RunE = func(command *cobra.Command, _ []string) error { return v.list(command.Context(), *everywhere) }
	return command
}

type listDocument struct {
	Version int         `json:"version"`
	Sets    []apply.Set `json:"sets"`
}

func (v *setView) list(ctx context.Context, everywhere bool) error {
	var options apply.Options
	client, err := v.connect(&options)
	if err != nil {
		return err
	}
	where := "in the namespace " + options.Namespace + "; -A looks in all"
	if everywhere {
		options.Namespace, where = "", "in the cluster"
	}
	sets, unlisted, err := client.Sets(ctx, options.Namespace)
	if err != nil {
		return err
	}
	if unlisted != "" {
		v.console.label("warning", "you may not list "+unlisted+", so sets that have one as their parent are left out")
	}
	if v.wantsJSON() {
		return v.console.output(asJSON(listDocument{1, append([]apply.Set{}, sets...)}))
	}
	if sets == nil {
		v.console.say("There are no sets " + where + ".")
		return nil
	}
	rows := [][]string{{"NAMESPACE", "NAME", "REVISION", "OUTCOME", "TIME", "USER", "LOCK"}}
	for _, set := range sets {
		rows = append(rows, listRow(set))
	}
	return v.printTable(rows)
}

func listRow(set apply.Set) []string {
	latest, lock := make([]string, 4), ""
	if count := len(set.Revisions); count > 0 {
		r := set.Revisions[count-1]
		latest = []string{strconv.Itoa(r.Number), r.Outcome, r.Time.Format(time.RFC3339), r.User}
	}
	if set.Lock != nil {
		lock = set.Lock.String()
	}
	return append(append([]string{set.Namespace, set.Name}, latest...), lock)
}
