package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/kapply/kapply/internal/testcluster"
	"github.com/kapply/kapply/pkg/apply"
)

func (u tenant) inSet(command string, more ...string) []string {
	return append([]string{command, "--applyset", "configmap/set", "-n", u.Name}, more...)
}

// run requires a command that takes no manifests to pass.
func (u tenant) run(args ...string) *process {
	u.t.Helper()
	return u.require(u.start(u.command("", args...)), 0)
}

func (u tenant) memberNames() string {
	return u.kubectl("", "get", "configmaps", "-l", "kapply/managed", "-o", "jsonpath={.items[*].metadata.name}")
}

// shortenLeases saves a test from waiting out the lock of a run that it has killed.
func (u tenant) shortenLeases() {
	locks := u.kubectl("", "get", "configmaps,secrets", "-l", "applyset.kubernetes.io/id", "-o",
		`jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.annotations.kapply/lock}{"\n"}{end}`)
	for line := range strings.Lines(locks) {
		if parent, lock, _ := strings.Cut(strings.TrimSpace(line), " "); lock != "" {
			u.kubectl("", "annotate", "--overwrite", parent, "kapply/lock="+strings.Replace(lock, `"seconds":15`, `"seconds":0`, 1))
		}
	}
}

// checkHistory requires that no lock is left, that each revision can be read, and that no
// chunk is left over.
func (u tenant) checkHistory() {
	u.t.Helper()
	var set apply.Set
	if err := json.Unmarshal(u.run(u.inSet("history", "-o", "json")...).stdout.Bytes(), &set); err != nil || set.Lock != nil {
		u.t.Fatalf("the set is locked by %v: %v", set.Lock, err)
	}
	for _, r := range set.Revisions {
		if r.Outcome == "running" {
			u.t.Errorf("revision %d is still running", r.Number)
		}
		u.run(u.inSet("rollback", "--to", strconv.Itoa(r.Number), "--dry-run=client")...)
	}
	record := u.kubectl("", "get", "configmap", "set", "-o", "jsonpath={.metadata.annotations.kapply/release}")
	for name := range strings.FieldsSeq(u.kubectl("", "get", "secrets", "-l", "kapply/history-of", "-o", "name")) {
		if !strings.Contains(record, strings.TrimPrefix(name, "secret/kapply-history-")) {
			u.t.Errorf("no revision needs %s", name)
		}
	}
}

// TestTwoRunsAtOnce has `make chaos` run 50 rounds.
func TestTwoRunsAtOnce(t *testing.T) {
	u := tenantFor(t)
	for round := range numberFrom(t, "RACE_ROUNDS", 4) {
		var runs []*process
		var inputs []string
		for _, side := range []string{"a", "b"} {
			name := fmt.Sprint(side, round)
			inputs = append(inputs, name+" shared")
			runs = append(runs, u.start(u.command(configMap(name, "")+configMap("shared", "from: "+name), u.inSet("apply", "--prune", "-f", "-")...)))
		}
		for _, p := range runs {
			u.require(p, 0)
		}
		got, from := u.memberNames(), u.kubectl("", "get", "configmap", "shared", "-o", "jsonpath={.data.from}")
		if !slices.Contains(inputs, got) || got != from+" shared" {
			t.Fatalf("round %d left %q, with the shared one from %s", round, got, from)
		}
	}
	u.checkHistory()
}

// holdAtFirstMember starts a run, and returns once its first write to a member has been
// carried out. The answer is held back until release is called.
func (u tenant) holdAtFirstMember(manifests string) (p *process, release func()) {
	reached, released := make(chan bool), make(chan bool)
	var once sync.Once
	proxy := u.Proxy(u.t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := testcluster.Deliver(r, next)
		if testcluster.IsWrite(r) && strings.Contains(answer.Body.String(), `"kapply/managed"`) {
			once.Do(func() { close(reached); <-released })
		}
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // the client may be dead
	})
	release = sync.OnceFunc(func() { close(released) })
	u.t.Cleanup(func() { release(); proxy.Close() })
	p = u.command(manifests, u.inSet("apply", "--prune", "-f", "-", "--concurrency", "1", "--disable-compression", "--kubeconfig", proxy.Kubeconfig)...)
	p.Env = append(p.Env, "GITHUB_RUN_ID=", "CI_JOB_URL=https://ci.example/7")
	u.start(p)
	<-reached
	return p, release
}

func TestLockIsNamedAndOutlivesItsLease(t *testing.T) {
	u := tenantFor(t)
	holder, release := u.holdAtFirstMember(configMap("a", ""))
	args := u.inSet("apply", "--prune", "--lock-timeout")
	u.contains(&u.kapply(1, configMap("b", ""), append(args, "0")...).stderr, "(https://ci.example/7); run again later")
	u.contains(&u.kapply(1, configMap("b", ""), u.inSet("diff")...).stderr, "warning: the set is locked by")
	// Even a run with nothing to write waits, and the holder renews for longer than its lease.
	u.contains(&u.kapply(1, configMap("a", ""), append(args, "18s")...).stderr, "waiting for the set's lock, which is held by")
	release()
	u.require(holder, 0)
	u.checkHistory()
}

func TestRollbackOfASetThatDoesNotCompress(t *testing.T) {
	u, random := tenantFor(t), rand.NewChaCha8([32]byte{})
	noise := func(name string) string {
		data := make([]byte, 750_000)
		_, _ = random.Read(data) // which never fails
		return configMap(name, "k: '"+base64.StdEncoding.EncodeToString(data)+"'")
	}
	var constant string
	for i := range 6 {
		constant += noise(fmt.Sprint("constant-", i))
	}
	old, args := constant+noise("changing"), u.inSet("apply", "--prune", "--diff=false")
	chunks := func() int { return strings.Count(u.kubectl("", "get", "secrets", "-o", "name"), "\n") }
	u.kapply(0, old, args...)
	first := chunks()
	u.kapply(0, constant+noise("changing"), args...)
	if added := chunks() - first; added < 1 || added > 2 {
		t.Errorf("one changed object added %d chunks to %d", added, first)
	}
	u.run(u.inSet("rollback", "--diff=false")...)
	u.kapply(0, old, u.inSet("diff", "--prune")...)
}
