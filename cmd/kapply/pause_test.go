//go:build unix

package main

import (
	"syscall"
	"testing"
)

// To the next run, a holder that is paused is as good as dead. This waits out a real lease.
func TestPausedHolderLosesTheLockAndWritesNoMore(t *testing.T) {
	u := tenantFor(t)
	holder, release := u.holdAtFirstMember(configMaps(3))
	if err := holder.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	release()
	u.kapply(0, configMap("next", ""), u.inSet("apply", "--prune")...)
	if err := holder.Process.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	u.contains(&u.require(holder, 1).stderr, "has lost the set's lock")
	if got := u.memberNames(); got != "next" {
		t.Errorf("the set has %q", got)
	}
	u.contains(&u.run(u.inSet("history")...).stdout, "interrupted")
	u.checkHistory()
}
