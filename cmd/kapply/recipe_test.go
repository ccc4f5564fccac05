package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// TestShellRecipe runs the script in docs/ci.md, under the Role that is there too.
func TestShellRecipe(t *testing.T) {
	u := tenantFor(t)
	doc, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(start string) string {
		return string(regexp.MustCompile("(?s)```\\w+\n(" + start + ".*?)```").FindSubmatch(doc)[1])
	}
	deployer, err := cluster.NewUser(u.Name+"-deployer", false)
	if err != nil {
		t.Fatal(err)
	}
	u.kubectl(block("apiVersion: rbac"), "create", "-f", "-")
	u.kubectl("", "create", "rolebinding", "deployer", "--role", "deployer", "--user", deployer.Name)
	err = waitFor(func() error { // until the authoriser has seen it
		_, err := deployer.Kubectl("", "get", "services", "-n", u.Name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	dir := t.TempDir()
	deploy := func(code int, manifests string) *process {
		t.Helper()
		if os.MkdirAll(filepath.Join(dir, "deploy"), 0o700) != nil || os.WriteFile(filepath.Join(dir, "deploy/app.yaml"), []byte(manifests), 0o600) != nil {
			t.Fatal("cannot write the manifests")
		}
		p := &process{Cmd: exec.Command("sh", "-c", block("#!/bin/sh"), "deploy.sh", u.Name)}
		p.Dir, p.Env, p.Stdout, p.Stderr = dir, append(append(os.Environ(), deployer.Env()...), "TMPDIR="+dir), &p.stdout, &p.stderr
		return u.require(u.start(p), code)
	}
	service := "---\n{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}\n"
	u.contains(&deploy(0, configMap("a", "k: one")+service).stdout, "service/web created")
	u.contains(&deploy(0, configMap("a", "k: two")).stdout, "configmap/a configured\nservice/web pruned")
	u.kubectl("", "patch", "configmap", "a", "-p", `{"data":{"k":"theirs"}}`)
	deploy(3, configMap("a", "k: two"))
}
