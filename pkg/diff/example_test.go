package diff_test

import (
	"fmt"
	"os"
	"slices"

	"github.com/kapply/kapply/pkg/diff"
)

func Example() {
	secret := diff.Object{
		Before: []byte(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db","uid":"1"},"data":{"password":"b2xk"}}`),
		After:  []byte(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"},"data":{"password":"bmV3"}}`),
		Source: "db.yaml:1",
	}
	if err := diff.Review(os.Stdout, slices.Values([]diff.Object{secret}), diff.Options{}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Plan: 1 to change
	//
	// secret
	// ~ secret/db (db.yaml:1)
	//   data
	//   - password: "*** (before)"
	//   + password: "*** (after)"
}

func ExampleUnified() {
	settings := diff.Object{
		Before: []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"app","namespace":"shop"},"data":{"level":"info"}}`),
		After:  []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"app","namespace":"shop"},"data":{"level":"debug"}}`),
	}
	if err := diff.Unified(os.Stdout, slices.Values([]diff.Object{settings}), diff.Options{}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// --- live/v1.ConfigMap.shop.app
	// +++ merged/v1.ConfigMap.shop.app
	// @@ -1,6 +1,6 @@
	//  apiVersion: v1
	//  data:
	// -  level: info
	// +  level: debug
	//  kind: ConfigMap
	//  metadata:
	//    name: app
}

func ExampleObject_Changes() {
	service := diff.Object{
		Before: []byte(`{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"ports":[{"name":"http","port":80}]}}`),
		After:  []byte(`{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"ports":[{"name":"http","port":8080}],"type":"NodePort"}}`),
	}
	changes, err := service.Changes()
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range changes {
		fmt.Println(change.Operation, change.Path)
	}
	// Output:
	// replace spec.ports[name=http].port
	// add spec.type
}
