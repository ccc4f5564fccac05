package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kapply/kapply/internal/testcluster"
)

// firstTime reports whether a request comes for the first time.
type firstTime struct{ seen sync.Map }

func (f *firstTime) is(r *http.Request) bool {
	_, again := f.seen.LoadOrStore(r.Method+r.URL.String()+r.Header.Get("Content-Type"), true)
	return !again
}

func TestPassingFaultsAreRetried(t *testing.T) {
	t.Parallel()
	for _, code := range []int{429, 502, 503, 504, 0} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			u, first := tenantFor(t), new(firstTime)
			proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				switch {
				case !first.is(r):
					next.ServeHTTP(w, r)
				case code == 0:
					testcluster.Reset()
				default:
					w.WriteHeader(code)
				}
			})
			u.contains(&u.kapply(0, configMap("a", "k: v"), "apply", "--kubeconfig", proxy.Kubeconfig).stdout, "configmap/a created")
		})
	}
}

func TestPermanentErrorsAreNotRetried(t *testing.T) {
	u := tenantFor(t)
	var patches atomic.Int64
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPatch {
			patches.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	// Under server-side apply, the server answers this with a 500.
	u.kapply(1, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, dtaa: {}}", "apply", "--kubeconfig", proxy.Kubeconfig)
	if patches.Load() != 1 {
		t.Errorf("it was sent %d times", patches.Load())
	}
}

func TestSilentOrAbsentServerEndsInOneError(t *testing.T) {
	u := tenantFor(t)
	var silent atomic.Bool
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !silent.Load() {
			next.ServeHTTP(w, r)
			return
		}
		<-r.Context().Done()
	})
	// With discovery cached, the server never has to answer within the short time-out.
	u.kapply(0, configMap("a", ""), "apply", "--kubeconfig", proxy.Kubeconfig)
	requireOneError := func(want string) {
		t.Helper()
		p := u.kapply(1, configMaps(60), "apply", "--kubeconfig", proxy.Kubeconfig, "--request-timeout", "1s")
		u.contains(&p.stderr, want)
		if strings.Count(p.stderr.String(), "error:") != 1 {
			t.Errorf("want one error:\n%s", &p.stderr)
		}
	}
	silent.Store(true)
	requireOneError("the server does not answer")
	proxy.Close()
	requireOneError("connection refused")
}

func TestLostAnswers(t *testing.T) {
	u := tenantFor(t)
	var first *firstTime
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !testcluster.IsWrite(r) || !first.is(r) {
			next.ServeHTTP(w, r)
			return
		}
		testcluster.Deliver(r, next)
		if r.Method == http.MethodDelete && strings.HasSuffix(r.URL.Path, "/gone") {
			_, _ = u.Kubectl("", "create", "configmap", "gone", "--from-literal", "owner=stranger") // checked below
		}
		testcluster.Reset()
	})
	apply := func(manifests, want string) {
		t.Helper()
		first = new(firstTime)
		p := u.kapply(0, manifests, "apply", "--kubeconfig", proxy.Kubeconfig, "--applyset", "s", "-n", u.Name, "--prune", "--force")
		if got := p.stdout.String(); got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
	apply(configMap("gone", "")+configMap("big", oversized())+job("one"), "configmap/gone created\nconfigmap/big created\njob.batch/work created\n")
	apply(configMap("gone", "k: v")+configMap("big", "k: v")+job("two"), "configmap/gone configured\nconfigmap/big configured\njob.batch/work replaced\n")
	apply(configMap("gone", oversized()), "configmap/gone configured\njob.batch/work pruned\nconfigmap/big pruned\n")
	apply(configMap("new", ""), "configmap/new created\nconfigmap/gone pruned\n")
	if owner := u.kubectl("", "get", "configmap", "gone", "-o", "jsonpath={.data.owner}"); owner != "stranger" {
		t.Errorf("the object that took the name has the owner %q", owner)
	}
}

func TestLostCreateIsOursEvenIfChangedSince(t *testing.T) {
	u, first := tenantFor(t), new(firstTime)
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if testcluster.IsWrite(r) && first.is(r) {
			testcluster.Deliver(r, next)
			_, _ = u.Kubectl("", "patch", "configmap", "a", "-p", `{"data":{"k":"theirs"}}`) // checked below
			testcluster.Reset()
		}
		next.ServeHTTP(w, r)
	})
	u.contains(&u.kapply(0, configMap("a", "k: v"), "apply", "--kubeconfig", proxy.Kubeconfig).stdout, "configmap/a created")
	u.kapply(3, configMap("a", "k: v"), "diff")
}

func TestExpiredContinueTokenRestartsTheList(t *testing.T) {
	u := tenantFor(t)
	u.kapply(0, configMaps(9), "apply")
	var expired, gets atomic.Int64
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		query := r.URL.Query()
		if strings.Contains(r.URL.Path, "/configmaps/") {
			gets.Add(1)
		}
		if query.Has("continue") && expired.Add(1) == 2 {
			w.WriteHeader(http.StatusGone)
			return
		}
		query.Set("limit", "2")
		r.URL.RawQuery = query.Encode()
		next.ServeHTTP(w, r)
	})
	p := u.kapply(0, configMaps(9), "apply", "--kubeconfig", proxy.Kubeconfig)
	if got := strings.Count(p.stdout.String(), "unchanged"); got != 9 || expired.Load() < 3 || gets.Load() > 0 {
		t.Errorf("%d unchanged, after %d continued pages and %d GETs", got, expired.Load(), gets.Load())
	}
}

func TestClosedWatchResumes(t *testing.T) {
	u := tenantFor(t)
	var watches atomic.Int64
	pod := "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: stuck}]}}"
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !r.URL.Query().Has("watch") {
			next.ServeHTTP(w, r)
			return
		}
		switch watches.Add(1) {
		case 1: // closed at once
		case 2:
			_, _ = fmt.Fprint(w, `{"type":"ERROR","object":{"kind":"Status","code":410}}`)
		case 3: // the change comes while no watch is open
			_, _ = u.Kubectl("", "patch", "pod", "p", "--subresource", "status", "-p", `{"status":{"phase":"Succeeded"}}`) // else the wait times out
			_, _ = fmt.Fprint(w, `{"type":"MODI`)
		default:
			next.ServeHTTP(w, r)
		}
	})
	u.kapply(0, pod, "apply", "--wait", "--timeout", "1m", "--kubeconfig", proxy.Kubeconfig)
	if watches.Load() != 4 {
		t.Errorf("it took %d watches, want 4", watches.Load())
	}
}

func TestServerRestart(t *testing.T) {
	t.Parallel()
	own, err := testcluster.Start(false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = own.Stop() })
	user, err := own.NewTenant("restart")
	if err != nil {
		t.Fatal(err)
	}
	u, restarted := tenant{user, t}, make(chan error, 1)
	var writes atomic.Int64
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if testcluster.IsWrite(r) && writes.Add(1) == 5 {
			if err := own.StopServer(); err != nil {
				t.Error(err)
			}
			// This write is sure to find no server. Its retries race with the start.
			next.ServeHTTP(w, r)
			go func() { restarted <- own.ResumeServer() }()
			return
		}
		next.ServeHTTP(w, r)
	})
	p := u.kapply(0, configMaps(10), "apply", "--concurrency", "1", "--kubeconfig", proxy.Kubeconfig)
	if strings.Count(p.stdout.String(), "created") != 10 || writes.Load() <= 10 {
		t.Fatalf("after %d writes:\n%s", writes.Load(), &p.stdout)
	}
	if err := <-restarted; err != nil {
		t.Error(err)
	}
}
