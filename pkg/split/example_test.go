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

func ExampleObject_PositionOf() {
	manifest := `apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
  - name: http
    port: 80
`
	for doc, err := range split.Documents("web.yaml", strings.NewReader(manifest)) {
		if err != nil {
			fmt.Println(err)
			return
		}
		for _, object := range doc.Parse().Objects {
			fmt.Println(object.PositionOf("spec", "ports", "0", "port"))
			fmt.Println(object.PositionOf("spec", "selector")) // absent, so the line of spec
		}
	}
	// Output:
	// web.yaml:7
	// web.yaml:4
}
