package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/kapply/kapply/internal/testcluster"
)

// tenant runs the kapply binary in a namespace of its own, for the tests that need
// more than a script can say.
type tenant struct {
	*testcluster.User
	t *testing.T
}

func tenantFor(t *testing.T) tenant {
	t.Parallel()
	user, err := newTenant()
	if err != nil {
		t.Fatal(err)
	}
	return tenant{user, t}
}

type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// command prepares kapply with manifests on stdin.
func (u tenant) command(manifests string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(u.t.Context(), "kapply", args...)}
	p.Env = append(os.Environ(), u.Env()...)
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(manifests), &p.stdout, &p.stderr
	return p
}

func (u tenant) start(p *process) *process {
	u.t.Helper()
	if err := p.Start(); err != nil {
		u.t.Fatal(err)
	}
	return p
}

// exitCode returns -1 for a process that was killed.
func (u tenant) exitCode(p *process) int {
	u.t.Helper()
	err := p.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		u.t.Fatal(err)
	}
	return p.ProcessState.ExitCode()
}

func (u tenant) require(p *process, code int) *process {
	u.t.Helper()
	if got := u.exitCode(p); got != code {
		u.t.Fatalf("%s: exit code %d, want %d\n%.3000s\n%.3000s", p.Args, got, code, &p.stdout, &p.stderr)
	}
	return p
}

// kapply runs a command on manifests, and requires an exit code.
func (u tenant) kapply(code int, manifests string, args ...string) *process {
	u.t.Helper()
	return u.require(u.start(u.command(manifests, append(args, "-f", "-")...)), code)
}

func (u tenant) kubectl(stdin string, args ...string) string {
	u.t.Helper()
	out, err := u.Kubectl(stdin, args...)
	if err != nil {
		u.t.Fatal(err)
	}
	return out
}

func (u tenant) contains(text *bytes.Buffer, want string) {
	u.t.Helper()
	if !strings.Contains(text.String(), want) {
		u.t.Errorf("want %q in:\n%.3000s", want, text)
	}
}

// waitFor repeats a check until it passes. The limit only ends a test that has
// failed, so it is far beyond what a busy machine needs.
func waitFor(check func() error) error {
	deadline := time.Now().Add(2 * time.Minute)
	for {
		err := check()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func configMap(name, data string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}\n", name, data)
}

func configMaps(count int) (manifests string) {
	for i := range count {
		manifests += configMap(fmt.Sprintf("cm-%02d", i), "")
	}
	return manifests
}

func job(image string) string {
	return "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: work}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: " + image + "}]}}}}\n"
}

func oversized() string { return "big: " + strings.Repeat("x", 270_000) }
