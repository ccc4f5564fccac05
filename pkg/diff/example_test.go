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
