// Command etcd is the test cluster's store: etcd's own server, at a known release.
// Before 3.5.13 the API server cannot serve lists from its watch cache, which hides
// the faults that a stale cache causes.
//
// It is a module of its own, so that etcd is no requirement of kapply or of a
// program that imports it, and so that Kubernetes' libraries do not pick the release.
package main

import (
	"os"

	"go.etcd.io/etcd/server/v3/etcdmain"
)

func main() { etcdmain.Main(os.Args) }
