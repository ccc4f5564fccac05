package apply_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/split"
)

func Example() {
	ctx := context.Background()
	client, err := apply.NewClient(restConfig(), "") // a *rest.Config, as from clientcmd
	if err != nil {
		log.Fatal(err)
	}
	objects := []split.Object{{JSON: []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"example"}}`)}}

	plan, err := client.Plan(ctx, objects, apply.Options{})
	if err == nil {
		err = client.Execute(ctx, plan)
		for _, problem := range plan.Problems() {
			log.Println(problem.Severity, problem.Object, problem.Message)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plan.Changes {
		fmt.Println(change.Ref, change.Action)
	}
	// Output: configmap/example created
}
