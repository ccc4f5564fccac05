package main

import (
	"fmt"
	"strings"
	"testing"
)

// TestKillBetweenWaves kills a release with a migration after each of its writes.
func TestKillBetweenWaves(t *testing.T) {
	t.Parallel()
	if err := cluster.NoControllers; err != nil {
		t.Fatal(err)
	}
	migration := strings.Replace(job("work"), "name: work}", `name: work, annotations: {kapply/wave: "-1", kapply/run: once}}`, 1)
	manifests := migration + configMap("app", "")
	const writes = 6 // lock, chunk, Job, its end, ConfigMap, unlock
	for fatal := range int64(writes) {
		t.Run(fmt.Sprint(fatal+1), func(t *testing.T) {
			u := tenantFor(t)
			args := u.inSet("apply", "--prune")
			if p, killed := u.disturb(manifests, args, killAfterWrite(fatal+1)); !killed {
				t.Fatalf("it was not killed:\n%s", &p.stderr)
			}
			jobs := func(path string) string { return u.kubectl("", "get", "jobs", "-o", "jsonpath={.items[*]"+path+"}") }
			if u.memberNames() != "" && jobs(".status.succeeded") != "1" {
				t.Error("the later wave was written before the migration had completed")
			}
			first := jobs(".metadata.uid")
			u.kapply(0, manifests, args...)
			if now := jobs(".metadata.uid"); first != "" && now != first || u.memberNames() != "app" {
				t.Errorf("the Job was %s and is %s, and the set has %q", first, now, u.memberNames())
			}
			u.checkHistory()
		})
	}
}
