package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/kapply/kapply/internal/testcluster"
)

// TestChaos upgrades a set, and rolls it back, under random faults and kills, then reruns the command
// in peace. `make chaos` runs 200 seeds.
func TestChaos(t *testing.T) {
	t.Parallel()
	seeds := numberFrom(t, "CHAOS_SEEDS", 6)
	var kills atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d kills in %d seeds", kills.Load(), seeds); kills.Load() == 0 {
			t.Error("nothing was killed")
		}
	})
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			u, random := tenantFor(t), rand.New(rand.NewPCG(uint64(seed), 0))
			args, first := u.inSet("apply", "--prune", "--history", "3"), randomApp(random)
			u.kapply(0, first.manifests(), args...)
			u.kubectl("", "scale", "deployment", "web", "--replicas", "3")
			u.kubectl("", "create", "configmap", "stranger", "--from-literal", "k=theirs")
			before := u.kubectl("", "get", "configmap", "stranger", "-o", "yaml")

			// The run that follows a killed one may have other input, and must find what that left.
			var want app
			for round := range 2 {
				if round == 0 || random.IntN(2) == 0 {
					want = randomApp(random)
				}
				manifests, command := want.manifests(), args
				if round == 1 && random.IntN(2) == 0 {
					want, manifests, command = first, "", u.inSet("rollback", "--to", "1", "--history", "3")
				}
				p, killed := u.disturb(manifests, command, randomFaults(random.Uint64()))
				if killed {
					kills.Add(1)
				} else if !p.ProcessState.Success() {
					t.Errorf("passing faults failed a run:\n%s", &p.stderr)
				}
			}
			u.kapply(0, want.manifests(), args...)
			u.kapply(0, want.manifests(), append([]string{"diff"}, args[1:]...)...)

			u.checkHistory()
			if diff := gocmp.Diff(want, u.storedApp()); diff != "" {
				t.Errorf("-want +stored:\n%.3000s", diff)
			}
			if after := u.kubectl("", "get", "configmap", "stranger", "-o", "yaml"); after != before {
				t.Errorf("a stranger's object was changed:\n%s", after)
			}
		})
	}
}

func numberFrom(t *testing.T, variable string, otherwise int) int {
	number, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(otherwise)))
	if err != nil {
		t.Fatal(err)
	}
	return number
}

// app is the data of each object, by "Kind/name".
type app map[string]map[string]string

func randomApp(random *rand.Rand) app {
	a := app{"Deployment/web": {"image": fmt.Sprint("web:", random.IntN(3)), "replicas": "3"}}
	for _, name := range []string{"ConfigMap/a", "ConfigMap/b", "ConfigMap/c", "ConfigMap/d", "ConfigMap/e", "Secret/f", "Secret/g"} {
		if random.IntN(3) == 0 {
			continue
		}
		a[name] = map[string]string{"always": "AAAA"}
		for _, key := range []string{"k1", "k2", "k3"} {
			if value := random.IntN(3); value > 0 {
				a[name][key] = strings.Repeat("BBBB", value)
			}
		}
		if random.IntN(5) == 0 {
			a[name]["big"] = strings.Repeat("CCCC", 70_000)
		}
	}
	return a
}

func (a app) manifests() string {
	var out strings.Builder
	for _, id := range slices.Sorted(maps.Keys(a)) {
		kind, name, _ := strings.Cut(id, "/")
		if kind == "Deployment" {
			fmt.Fprintf(&out, `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {kapply/ignore: spec.replicas}}
spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: %q}]}}}
`, a[id]["image"])
			continue
		}
		data, _ := json.Marshal(a[id])
		fmt.Fprintf(&out, "---\n{apiVersion: v1, kind: %s, metadata: {name: %s}, data: %s}\n", kind, name, data)
	}
	return out.String()
}

func (u tenant) storedApp() app {
	var list struct {
		Items []struct {
			Kind     string
			Metadata struct{ Name string }
			Data     map[string]string
			Spec     struct {
				Replicas int
				Template struct {
					Spec struct{ Containers []struct{ Image string } }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(u.kubectl("", "get", "configmaps,secrets,deployments", "-l", "!kapply/history-of", "-o", "json")), &list); err != nil {
		u.t.Fatal(err)
	}
	stored := app{}
	for _, item := range list.Items {
		if item.Kind == "Deployment" {
			item.Data = map[string]string{"image": item.Spec.Template.Spec.Containers[0].Image, "replicas": strconv.Itoa(item.Spec.Replicas)}
		}
		if !slices.Contains([]string{"set", "stranger", "kube-root-ca.crt"}, item.Metadata.Name) {
			stored[item.Kind+"/"+item.Metadata.Name] = item.Data
		}
	}
	return stored
}

// randomFaults spoils one request in five, and kills the client at a random one.
func randomFaults(seed uint64) func(kill func()) testcluster.Interceptor {
	return func(kill func()) testcluster.Interceptor {
		var mutex sync.Mutex
		random := rand.New(rand.NewPCG(seed, 0))
		requestsLeft := 4 + random.IntN(40)
		return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			mutex.Lock()
			requestsLeft--
			fatal, fault, delivered := requestsLeft == 0, random.IntN(25), random.IntN(2) == 0
			mutex.Unlock()
			codes := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
			if !fatal && fault > len(codes) {
				next.ServeHTTP(w, r)
				return
			}
			if delivered && (fatal || fault > 0) { // a 429 means that nothing was done
				testcluster.Deliver(r, next)
			}
			if fatal {
				kill()
			}
			if fatal || fault == len(codes) {
				testcluster.Reset()
			}
			w.WriteHeader(codes[fault])
		}
	}
}
