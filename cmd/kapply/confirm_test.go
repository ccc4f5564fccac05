//go:build unix

package main

import (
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
