package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manualBlocks returns the code blocks under a heading of the manual.
func manualBlocks(t *testing.T, page, heading string) (blocks []string) {
	t.Helper()
	doc, err := os.ReadFile("../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(doc), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	for _, match := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// shell runs commands of the manual in a folder, with the tenant's namespace for "shop".
func (u tenant) shell(dir, script string) *process {
	u.t.Helper()
	tools, err := filepath.Abs("../../bin")
	if err != nil {
		u.t.Fatal(err)
	}
	p := &process{Cmd: exec.Command("bash", "-eo", "pipefail", "-c", strings.ReplaceAll(script, "shop", u.Name))}
	path := strings.Join([]string{os.Getenv("PATH"), tools, cluster.Binaries}, string(os.PathListSeparator))
	p.Dir, p.Stdout, p.Stderr = dir, &p.stdout, &p.stderr
	p.Env = append(append(os.Environ(), u.Env()...), "PATH="+path, "HOME="+dir)
	return u.require(u.start(p), 0)
}

// TestMovingFromHelm needs helm, which `make test` puts into bin/.
func TestMovingFromHelm(t *testing.T) {
	u, dir := tenantFor(t), t.TempDir()
	blocks := manualBlocks(t, "ownership.md", "Moving from Helm")
	adopt, rules, deploy := blocks[0], blocks[1], blocks[2]
	if err := os.CopyFS(filepath.Join(dir, "chart"), os.DirFS("../../testdata/chart")); err != nil {
		t.Fatal(err)
	}
	u.shell(dir, "helm install web ./chart -n shop\ncat > rules.yaml <<'END'\n"+rules+"END")
	password := func() string { return u.kubectl("", "get", "secret/web-password", "-o", "jsonpath={.data.password}") }
	first := password()

	u.contains(&u.shell(dir, adopt).stdout, "deployment.apps/web adopted")
	for _, tag := range []string{"2", "3"} {
		p := u.shell(dir, fmt.Sprintf("echo 'tag: \"%s\"' > chart/values.yaml\n%s", tag, deploy))
		u.contains(&p.stdout, "job.batch/drop-database skipped")
		if got := u.kubectl("", "get", "deployment/web", "-o", "jsonpath={..image}"); got != "web:"+tag || password() != first {
			t.Errorf("the image is %s, and the password is the first one: %v", got, password() == first)
		}
	}
	if got := u.kubectl("", "get", "configmaps,jobs", "-l", "kapply/managed", "-o", "name"); got != "configmap/kept\n" {
		t.Errorf("what is left is %q", got)
	}
}

func TestMovingBackToHelm(t *testing.T) {
	u, dir := tenantFor(t), t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "chart"), os.DirFS("../../testdata/chart")); err != nil {
		t.Fatal(err)
	}
	// kapply has set a value that Helm is going to change, which would conflict if anyone held it.
	u.shell(dir, "helm template web ./chart -n shop --no-hooks | sed 's/image: [^},]*/image: other/' | kapply apply -f - -n shop --applyset web --server-side")
	u.shell(dir, manualBlocks(t, "recipes.md", "Moving back to Helm")[0])
	if image := u.kubectl("", "get", "deployment/web", "-o", "jsonpath={..image}"); image == "other" {
		t.Error("Helm has not taken the image over")
	}
}
