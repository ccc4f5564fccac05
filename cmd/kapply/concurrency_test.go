package main

import (
	"net/http"
	"sync"
	"testing"
	"time"
)

// TestConcurrencyFollowsTheRoundTrip puts the cluster 50 ms away, and holds each dry run until
// as many are in flight as the run should have.
func TestConcurrencyFollowsTheRoundTrip(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		flags []string
		want  int
	}{
		"by default":       {nil, 128},
		"unless it is set": {[]string{"--concurrency=32"}, 32},
	} {
		t.Run(name, func(t *testing.T) {
			u := tenantFor(t)
			var mutex sync.Mutex
			var inFlight, most int
			isFull := make(chan struct{})
			markFull := sync.OnceFunc(func() { close(isFull) })
			defer time.AfterFunc(30*time.Second, markFull).Stop() // this only ends a test that has failed
			count := func(change int) {
				mutex.Lock()
				defer mutex.Unlock()
				inFlight += change
				most = max(most, inFlight)
				if most >= test.want {
					markFull()
				}
			}
			proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.Method == http.MethodPost {
					count(1)
					<-isFull
				}
				time.Sleep(50 * time.Millisecond)
				if r.Method == http.MethodPost {
					count(-1)
				}
				next.ServeHTTP(w, r)
			})
			u.kapply(1, configMaps(200), append([]string{"diff", "--kubeconfig", proxy.Kubeconfig}, test.flags...)...)
			mutex.Lock()
			defer mutex.Unlock()
			if most != test.want {
				t.Errorf("%d dry runs were in flight, want %d", most, test.want)
			}
		})
	}
}
