package cli

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// addCompletions teaches the shell the values of flags, and gives cobra's own
// commands the examples that every other has.
func (a *app) addCompletions(root *cobra.Command) {
	for _, command := range append(root.Commands(), root) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if values := a.valuesOf(flag); values != nil {
				// This fails only for a flag that is absent or has been done.
				_ = command.RegisterFlagCompletionFunc(flag.Name, func(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
					return values(c.Context()), cobra.ShellCompDirectiveNoFileComp
				})
			}
		})
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = a.examples("\nsource <(kapply completion bash)")
	for _, shell := range completion.Commands() {
		shell.Example = a.examples("\nkapply completion " + shell.Name() + " > kapply." + shell.Name())
	}
}

func (a *app) valuesOf(flag *pflag.Flag) func(context.Context) []string {
	if c, ok := flag.Value.(*choice); ok {
		return func(context.Context) []string { return c.allowed }
	}
	switch flag.Name {
	case "namespace", "applyset-namespace":
		return a.namespaces
	case "context", "cluster", "user":
		return func(context.Context) []string {
			raw, _ := a.config.ToRawKubeConfigLoader().RawConfig() // a broken one completes nothing
			return map[string][]string{
				"context": slices.Sorted(maps.Keys(raw.Contexts)),
				"cluster": slices.Sorted(maps.Keys(raw.Clusters)),
				"user":    slices.Sorted(maps.Keys(raw.AuthInfos)),
			}[flag.Name]
		}
	}
	return nil
}

// namespaces makes one quick try, without the retries of a run: a user is waiting
// at the prompt, and no completion is no harm.
func (a *app) namespaces(ctx context.Context) (names []string) {
	config, err := a.restConfig()
	if err != nil {
		return nil
	}
	config.Timeout = 3 * time.Second
	client, clientErr := rest.HTTPClientFor(config)
	server, _, err := rest.DefaultServerUrlFor(config)
	if clientErr != nil || err != nil {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath("api/v1/namespaces").String()+"?limit=5000", nil)
	if err != nil {
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	var list metav1.PartialObjectMetadataList
	_ = json.UnmarshalRead(response.Body, &list)
	for _, namespace := range list.Items {
		names = append(names, namespace.Name)
	}
	return names
}
