package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// token returns that of a ServiceAccount that may do anything in the tenant's namespace.
func (u tenant) token() string {
	u.kubectl("", "create", "serviceaccount", "deployer")
	u.kubectl("", "create", "rolebinding", "deployer", "--clusterrole=cluster-admin", "--serviceaccount="+u.Name+":deployer")
	err := waitFor(func() error {
		_, err := u.Kubectl("", "auth", "can-i", "create", "configmaps", "--as=system:serviceaccount:"+u.Name+":deployer")
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return strings.TrimSpace(u.kubectl("", "create", "token", "deployer"))
}

// kubeconfigWith returns the tenant's kubeconfig with other credentials.
func (u tenant) kubeconfigWith(credentials api.AuthInfo) string {
	config, err := clientcmd.LoadFromFile(u.Kubeconfig)
	if err != nil {
		u.t.Fatal(err)
	}
	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &credentials
	path := filepath.Join(u.t.TempDir(), "kubeconfig")
	if err := clientcmd.WriteToFile(*config, path); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// withPlugin returns a kubeconfig whose credential plugin is a shell script, and a
// function that counts its runs.
func (u tenant) withPlugin(script string) (kubeconfig string, runs func() int) {
	log := filepath.Join(u.t.TempDir(), "runs")
	kubeconfig = u.kubeconfigWith(api.AuthInfo{Exec: &api.ExecConfig{
		APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: api.IfAvailableExecInteractiveMode,
		Command: "sh", Args: []string{"-c", `echo >>"$0"; ` + script, log},
	}})
	return kubeconfig, func() int {
		lines, _ := os.ReadFile(log) // absent if it never ran
		return len(lines)
	}
}

func printToken(token string) string {
	return fmt.Sprintf(`echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}'`, token)
}

func TestACredentialPluginRunsOnce(t *testing.T) {
	u := tenantFor(t)
	working, runs := u.withPlugin(printToken(u.token()))
	u.kapply(0, configMaps(20), "apply", "--kubeconfig", working)
	if runs() != 1 {
		t.Errorf("a working plugin ran %d times", runs())
	}

	// Discovery is cached by now, so many requests start at once.
	failing, runs := u.withPlugin("exit 1")
	u.contains(&u.kapply(1, configMaps(20), "apply", "--kubeconfig", failing).stderr, "getting credentials")
	if runs() != 1 {
		t.Errorf("a failing plugin ran %d times", runs())
	}
}

func TestAPluginWithABadTokenIsNotRunForEachObject(t *testing.T) {
	u := tenantFor(t)
	u.kapply(1, configMaps(1), "diff")
	kubeconfig, runs := u.withPlugin(printToken("revoked"))
	u.contains(&u.kapply(1, configMaps(40), "apply", "--concurrency=1", "--kubeconfig", kubeconfig).stderr, "does not accept your credentials")
	if runs() != 2 {
		t.Errorf("it ran %d times", runs())
	}

	// Nor is one that cannot renew its token, while many requests are refused at once.
	kubeconfig, runs = u.withPlugin(`[ "$(wc -l <"$0")" -eq 1 ] && ` + printToken("revoked"))
	u.kapply(1, configMaps(4), "apply", "--kubeconfig", kubeconfig)
	if runs() != 2 {
		t.Errorf("it ran %d times to renew a token", runs())
	}
}

func TestKubercLimitsCredentialPlugins(t *testing.T) {
	u := tenantFor(t)
	kubeconfig, runs := u.withPlugin(printToken(u.token()))
	for policy, allowed := range map[string]bool{
		"aliases: []":                     true,
		"credentialPluginPolicy: DenyAll": false,
		"credentialPluginPolicy: Deny":    false,
		"credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [{command: ls}]": false,
		"credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [{command: sh}]": true,
		"credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [{name: sh}]":    true,
	} {
		kuberc := filepath.Join(t.TempDir(), "kuberc")
		if err := os.WriteFile(kuberc, []byte("apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n"+policy), 0o600); err != nil {
			t.Fatal(err)
		}
		before, p := runs(), u.command(configMaps(1), "apply", "-f", "-", "--kubeconfig", kubeconfig)
		p.Env = append(p.Env, "KUBERC="+kuberc)
		if code := u.exitCode(u.start(p)); (code == 0) != allowed || (runs() > before) != allowed {
			t.Errorf("%s: exit code %d after %d runs: %s", policy, code, runs()-before, &p.stderr)
		}
	}
}

func TestAnOIDCKubeconfig(t *testing.T) {
	u := tenantFor(t)
	// A ServiceAccount's token is a JWT too. While it is valid the issuer is not asked.
	kubeconfig := u.kubeconfigWith(api.AuthInfo{AuthProvider: &api.AuthProviderConfig{Name: "oidc", Config: map[string]string{
		"idp-issuer-url": u.Config.Host, "client-id": "kapply", "id-token": u.token(),
		"idp-certificate-authority-data": base64.StdEncoding.EncodeToString(u.Config.CAData),
	}}})
	u.contains(&u.kapply(0, configMap("a", ""), "apply", "--kubeconfig", kubeconfig).stdout, "configmap/a created")
}
