package apply_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kapply/kapply/internal/testcluster"
	"github.com/kapply/kapply/pkg/apply"
	"github.com/kapply/kapply/pkg/split"
)

var (
	cluster *testcluster.Cluster
	tenants atomic.Int64
)

func TestMain(m *testing.M) { os.Exit(testcluster.Main(&cluster, m.Run)) }

// tenant uses the library in a namespace of its own.
type tenant struct {
	*testcluster.User
	t      *testing.T
	client *apply.Client
}

func tenantFor(t *testing.T) tenant {
	t.Parallel()
	user, err := cluster.NewTenant(fmt.Sprintf("t%03d", tenants.Add(1)))
	if err != nil {
		t.Fatal(err)
	}
	client, err := apply.NewClient(user.Config, "")
	if err != nil {
		t.Fatal(err)
	}
	return tenant{user, t, client}
}

// plan requires a plan that can be executed.
func (u tenant) plan(manifests string, options apply.Options) *apply.Plan {
	u.t.Helper()
	plan := u.planIn(u.Name, manifests, options)
	if plan.Err() != nil {
		u.t.Fatalf("%+v", plan.Problems())
	}
	return plan
}

func (u tenant) planIn(namespace, manifests string, options apply.Options) *apply.Plan {
	u.t.Helper()
	var objects []split.Object
	for doc, err := range split.Documents("test.yaml", strings.NewReader(manifests)) {
		content := doc.Parse()
		if err != nil || content.Errors != nil {
			u.t.Fatal(err, content.Errors)
		}
		objects = append(objects, content.Objects...)
	}
	options.Namespace = namespace
	plan, err := u.client.Plan(u.t.Context(), objects, options)
	if err != nil {
		u.t.Fatal(err)
	}
	return plan
}

func (u tenant) execute(plan *apply.Plan) {
	u.t.Helper()
	if err := u.client.Execute(u.t.Context(), plan); err != nil {
		u.t.Fatalf("%v: %+v", err, plan.Problems())
	}
}

func (u tenant) apply(manifests string, options apply.Options) {
	u.t.Helper()
	u.execute(u.plan(manifests, options))
}

func (u tenant) requireFailure(plan *apply.Plan, want string) {
	u.t.Helper()
	if err := u.client.Execute(u.t.Context(), plan); err == nil || !strings.Contains(fmt.Sprint(plan.Problems()), want) {
		u.t.Fatalf("got %v with %+v, want %q", err, plan.Problems(), want)
	}
}

func (u tenant) kubectl(args ...string) string {
	u.t.Helper()
	out, err := u.Kubectl("", args...)
	if err != nil {
		u.t.Fatal(err)
	}
	return out
}

func (u tenant) requireField(object, path, want string) {
	u.t.Helper()
	if got := u.kubectl("get", object, "-o", "jsonpath="+path); got != want {
		u.t.Errorf("%s of %s is %q, want %q", path, object, got, want)
	}
}

func inBothModes(t *testing.T, test func(u tenant, options apply.Options)) {
	t.Parallel()
	for _, mode := range []apply.Mode{apply.ClientSide, apply.ServerSide} {
		t.Run(string(mode), func(t *testing.T) { test(tenantFor(t), apply.Options{Mode: mode}) })
	}
}

func restConfig() *rest.Config {
	user, err := cluster.NewUser("example", true)
	if err != nil {
		log.Fatal(err)
	}
	return user.Config
}
