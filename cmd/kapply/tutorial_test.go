package main

import (
	"strings"
	"testing"
)

func TestTutorial(t *testing.T) {
	u, dir := tenantFor(t), t.TempDir()
	if err := cluster.NoControllers; err != nil {
		t.Fatal(err)
	}
	for _, section := range []struct{ heading, stdout string }{
		{"Deploy", "deployment.apps/web created"},
		{"Review a change, and ship it", "configmap/settings pruned"},
		{"Survive a bad release", "deployment.apps/web configured\ndeployment.apps/web configured"},
		{"Look back, and go back", "configmap/settings created"},
		{"Clean up", "deployment.apps/web deleted"},
	} {
		script := strings.Join(manualBlocks(t, "tutorial.md", section.heading), "")
		script = strings.Replace(script, "kubectl create namespace shop\n", "", 1) // the tenant has one
		u.contains(&u.shell(dir, script).stdout, section.stdout)
	}
}
