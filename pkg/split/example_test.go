package split_test

import (
	"fmt"
	"strings"

	"github.com/kapply/kapply/pkg/split"
)

func Example() {
	manifest := `# Two objects.
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
immutable: yes
---
{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "b"}}
`
	for doc, err := range split.Documents("app.yaml", strings.NewReader(manifest)) {
		if err != nil {
			fmt.Println(err)
			return
		}
		content := doc.Parse()
		for _, problem := range content.Errors {
			fmt.Println(problem)
		}
		for _, object := range content.Objects {
			fmt.Printf("%s %s\n", object.Position, object.JSON)
		}
	}
	// Output:
	// app.yaml:2 {"apiVersion":"v1","immutable":true,"kind":"ConfigMap","metadata":{"name":"a"}}
	// app.yaml:7 {"apiVersion":"v1","kind":"Secret","metadata":{"name":"b"}}
}
