package applyset_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/testcluster"
)

var cluster *testcluster.Cluster

func TestMain(m *testing.M) { os.Exit(testcluster.Main(&cluster, m.Run)) }

// must fails a test on an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storeFor returns the store of the set "shop", in a namespace of the test's own.
func storeFor(t *testing.T) (applyset.Store, *testcluster.User) {
	t.Parallel()
	user := must(cluster.NewTenant(strings.ToLower(t.Name())))
	return applyset.Store{Parent: must(applyset.Parse("shop", user.Name)), Kube: must(kube.New(user.Config, "")), Manager: "kapply", Version: "v1"}, user
}

func adding(kind string) func(applyset.Record) applyset.Record {
	return func(r applyset.Record) applyset.Record {
		r.Scope = r.Scope.Union(applyset.ScopeOf(object.ID{Kind: kind}))
		return r
	}
}

func TestParse(t *testing.T) {
	for reference, want := range map[string]string{
		"shop": "secret/shop", "cm/shop": "configmap/shop", "ConfigMaps/shop": "configmap/shop",
		"deployment/shop": "a set's parent is a secret or a configmap", "Shop": "only lower-case",
	} {
		parent, err := applyset.Parse(reference, "prod")
		if got := fmt.Sprint(parent, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", reference, got, want)
		}
	}
}

func TestAnotherRunsRecordSurvives(t *testing.T) {
	store, _ := storeFor(t)
	seen := must(store.Update(t.Context(), nil, adding("ConfigMap")))
	must(store.Update(t.Context(), seen, adding("Pod")))
	must(store.Update(t.Context(), seen, adding("Service")))
	kinds := sets.List(store.Recorded(must(store.Read(t.Context()))).Kinds)
	if got := fmt.Sprint(kinds); got != "[ConfigMap Pod Service]" {
		t.Errorf("the parent records %s", got)
	}
}

func TestSomeoneElsesObjectIsTakenOnlyOnRequestAndGivenBack(t *testing.T) {
	store, user := storeFor(t)
	must(user.Kubectl("", "create", "secret", "generic", "shop", "--from-literal", "k=v"))
	if _, err := store.Update(t.Context(), nil, adding("Pod")); err == nil || !strings.Contains(err.Error(), "is not the parent of a set") {
		t.Fatalf("got %v", err)
	}
	store.TakeOver = true
	if err := store.Remove(t.Context(), must(store.Update(t.Context(), nil, adding("Pod")))); err != nil {
		t.Fatal(err)
	}
	if got := must(user.Kubectl("", "get", "secret/shop", "-o", "jsonpath={.data}{.metadata.labels}{.metadata.annotations}")); got != `{"k":"dg=="}` {
		t.Errorf("it is left as %s", got)
	}
}
