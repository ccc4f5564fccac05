package main

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/kapply/kapply/internal/testcluster"
)

// disturb runs kapply behind a proxy whose interceptor may kill it, and returns
// when the server has nothing of it left in hand.
func (u tenant) disturb(manifests string, args []string, intercept func(kill func()) testcluster.Interceptor) (p *process, killed bool) {
	started := make(chan bool)
	proxy := u.Proxy(u.t, intercept(func() {
		<-started
		_ = p.Process.Kill() // it may have been killed already
	}))
	args = append(slices.Clone(args), "--kubeconfig", proxy.Kubeconfig)
	if manifests != "" {
		args = append(args, "-f", "-")
	}
	p = u.start(u.command(manifests, args...))
	close(started)
	killed = u.exitCode(p) < 0
	proxy.Close()
	if killed && slices.Contains(args, "--applyset") {
		u.shortenLeases()
	}
	return p, killed
}

// TestKillAfterEachWrite kills each multi-step flow after each of its writes.
func TestKillAfterEachWrite(t *testing.T) {
	t.Parallel()
	byKubectl := func(u tenant) { u.kubectl(configMap("a", "k: old, dropped: x"), "apply", "-f", "-") }
	set := func(u tenant, more ...string) []string {
		return append([]string{"apply", "--applyset", "s", "-n", u.Name}, more...)
	}
	for name, flow := range map[string]struct {
		before    func(tenant)
		manifests string
		args      func(tenant) []string
		writes    int64
		want      string
	}{
		"switch": {
			func(u tenant) { u.kapply(0, configMap("a", "k: old, dropped: x"), "apply") },
			configMap("a", "k: new, "+oversized()), func(tenant) []string { return []string{"apply"} }, 2, "a=new",
		},
		"upsert": {byKubectl, configMap("a", "k: new, "+oversized()), func(tenant) []string { return []string{"apply", "--upsert"} }, 2, "a=new"},
		"adopt":  {byKubectl, configMap("a", "k: old"), func(tenant) []string { return []string{"adopt"} }, 1, "a=oldx"},
		"adopt --upsert": {
			byKubectl, configMap("a", "k: new, "+oversized()), func(tenant) []string { return []string{"adopt", "--upsert"} }, 2, "a=newx",
		},
		"replace": {
			func(u tenant) { u.kapply(0, job("old"), "apply") }, job("new"), func(tenant) []string { return []string{"apply", "--force"} }, 2, "work=new",
		},
		"prune": {
			func(u tenant) { u.kapply(0, job("old"), set(u)...) }, configMap("a", "k: new"), func(u tenant) []string { return set(u, "--prune") }, 6, "a=new",
		},
	} {
		for fatal := int64(1); fatal <= flow.writes; fatal++ {
			t.Run(fmt.Sprint(name, "/", fatal), func(t *testing.T) {
				u := tenantFor(t)
				flow.before(u)
				if p, killed := u.disturb(flow.manifests, flow.args(u), killAfterWrite(fatal)); !killed {
					t.Fatalf("it was not killed:\n%s", &p.stderr)
				}
				u.kapply(0, flow.manifests, flow.args(u)...)
				u.kapply(0, flow.manifests, "diff")
				got := u.kubectl("", "get", "configmaps,jobs", "-l", "kapply/managed", "-o", "jsonpath={range .items[*]}{.metadata.name}={.data.k}{.data.dropped}{.spec..image}{end}")
				if got != flow.want {
					t.Errorf("the cluster has %q, want %q", got, flow.want)
				}
			})
		}
	}
}

func killAfterWrite(fatal int64) func(kill func()) testcluster.Interceptor {
	return func(kill func()) testcluster.Interceptor {
		var writes atomic.Int64
		return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if !testcluster.IsWrite(r) {
				next.ServeHTTP(w, r)
				return
			}
			answer := testcluster.Deliver(r, next)
			if answer.Code < http.StatusMultipleChoices && writes.Add(1) == fatal {
				kill()
			}
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w) // the client may be dead
		}
	}
}
