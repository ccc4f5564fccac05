//go:build linux

package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The path of a Pod's credentials is fixed, so kapply runs in a mount namespace of its own.
func TestInClusterCredentials(t *testing.T) {
	if out, err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", "/var/run").CombinedOutput(); err != nil {
		t.Skipf("this machine gives no mount namespace: %v: %s", err, out)
	}
	u, account := tenantFor(t), t.TempDir()
	for name, content := range map[string]string{"token": u.token(), "ca.crt": string(u.Config.CAData), "namespace": u.Name} {
		if err := os.WriteFile(filepath.Join(account, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	server, err := url.Parse(u.Config.Host)
	if err != nil {
		t.Fatal(err)
	}
	const inPod = `mount -t tmpfs none /var/run && mkdir -p /var/run/secrets/kubernetes.io &&
		cp -r "$0" /var/run/secrets/kubernetes.io/serviceaccount && exec "$@"`
	// client-go alone would give up the Pod's account for the second flag.
	for name, flag := range map[string]string{"a": "--diff=false", "b": "--request-timeout=1m"} {
		p := u.command(configMap(name, ""), "apply", "-f", "-", flag)
		p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", `exec unshare -rm sh -c "$0" "$@"`, inPod, account}, p.Args...)
		p.Env = append(p.Env, "KUBECONFIG=", "HOME="+t.TempDir(), "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port())
		u.require(u.start(p), 0)
		u.kubectl("", "get", "configmap", name)
	}
}
