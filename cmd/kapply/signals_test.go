//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/kapply/kapply/internal/testcluster"
)

// holdWrites starts an apply of 20 objects, 3 at a time, and returns when 5 are
// written and the next 3 are held in flight.
func holdWrites(u tenant, env ...string) (p *process, release func()) {
	var writes atomic.Int64
	held, released := make(chan bool, 20), make(chan bool)
	proxy := u.Proxy(u.t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if testcluster.IsWrite(r) && writes.Add(1) > 5 {
			held <- true
			<-released
		}
		next.ServeHTTP(w, r)
	})
	p = u.command(configMaps(20), "apply", "-f", "-", "--concurrency", "3", "--kubeconfig", proxy.Kubeconfig)
	p.Env = append(p.Env, env...)
	u.start(p)
	for range 3 {
		select {
		case <-held:
		case <-time.After(time.Minute):
			close(released)
			u.t.Fatal("the writes never came")
		}
	}
	return p, func() { close(released) }
}

func TestSignalReportsExactlyWhatWasWritten(t *testing.T) {
	t.Parallel()
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			u := tenantFor(t)
			interrupted := filepath.Join(t.TempDir(), "interrupted")
			p, release := holdWrites(u, interruptFileVariable+"="+interrupted)
			if err := p.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			err := waitFor(func() error {
				_, err := os.Stat(interrupted)
				return err
			})
			release()
			if err != nil {
				t.Fatal("the signal never arrived:", err)
			}
			u.require(p, code)
			stored := u.kubectl("", "get", "configmaps", "-l", "kapply/managed", "-o", "name")
			if printed := strings.ReplaceAll(p.stdout.String(), " created", ""); printed != stored {
				t.Errorf("it printed:\n%sand wrote:\n%s", printed, stored)
			}
			u.contains(&p.stderr, "not written: configmap/cm-19")
			u.contains(&p.stderr, "Interrupted: 8 created, 12 not written")
		})
	}
}

func TestSecondSignalExitsAtOnce(t *testing.T) {
	u := tenantFor(t)
	p, release := holdWrites(u)
	defer release()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		if err := p.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	if code := u.exitCode(p); code != 130 && code != 143 || strings.Contains(p.stderr.String(), "Interrupted") {
		t.Errorf("exit code %d:\n%s", code, &p.stderr)
	}
}

func TestClosedStdoutDoesNotCutAnApplyShort(t *testing.T) {
	u := tenantFor(t)
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	for code, command := range []string{1: "diff", 0: "apply"} {
		p := u.command(configMaps(20+code), command, "-f", "-", "--concurrency", "1")
		p.Stdout, p.Stderr = writer, writer
		u.require(u.start(p), code)
	}
	u.kapply(0, configMaps(20), "diff")
}
