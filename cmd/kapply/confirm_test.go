//go:build unix

package main

import (
	"bufio"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

func TestConfirmReadsTheTerminal(t *testing.T) {
	u := tenantFor(t)
	manifests := configMap("a", "")
	answering := func(answer string, code int) *process {
		keyboard, terminal, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _, _ = keyboard.Close(), terminal.Close() }()
		p := u.command(manifests, "apply", "-f", "-", "--confirm")
		p.ExtraFiles = append(p.ExtraFiles, terminal)
		p.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: answer != "", Ctty: 3}
		if _, err := keyboard.WriteString(answer); err != nil {
			t.Fatal(err)
		}
		return u.require(u.start(p), code)
	}
	u.contains(&answering("", 1).stderr, "--confirm needs a terminal")
	u.contains(&answering("\n", 1).stderr, "not confirmed")
	u.kapply(1, manifests, "diff")
	u.contains(&answering("y\n", 0).stdout, "configmap/a created")
}

func TestASurpriseAfterAYesStopsTheRun(t *testing.T) {
	u := tenantFor(t)
	u.kapply(0, configMap("a", "k: one"), u.inSet("apply")...)
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = keyboard.Close(), terminal.Close() }()
	p := u.command(configMap("a", "k: two"), u.inSet("apply", "--prune", "-f", "-", "--confirm")...)
	p.ExtraFiles, p.Stderr = append(p.ExtraFiles, terminal), terminal
	p.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3}
	u.start(p)
	if _, err := bufio.NewReader(keyboard).ReadString('N'); err != nil { // the first is in the prompt's [y/N]
		t.Fatal(err)
	}
	u.kapply(0, configMap("unseen", ""), u.inSet("apply")...)
	if _, err := keyboard.WriteString("y\n"); err != nil {
		t.Fatal(err)
	}
	u.require(p, 3)
	if got := u.kubectl("", "get", "configmaps", "a", "unseen", "-o", "jsonpath={..data.k}"); got != "one" {
		t.Errorf("a is %q", got)
	}
}
