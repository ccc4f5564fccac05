package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// helmCommand writes manifests as a chart, and returns the command that installs or upgrades
// it. Manifests whose first objects have the same name are one release.
func (t *tool) helmCommand(manifests string, args []string) ([]string, error) {
	chart := t.file + ".chart"
	err := errors.Join(
		os.RemoveAll(chart),
		os.MkdirAll(filepath.Join(chart, "templates"), 0o700),
		os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: bench, version: 1.0.0}"), 0o600),
		os.WriteFile(filepath.Join(chart, "templates", "all.yaml"), []byte(manifests), 0o600),
	)
	firstName := sha256.Sum256([]byte(regexp.MustCompile(`name: \S+`).FindString(manifests)))
	command := []string{t.binary, "upgrade", "--install", fmt.Sprintf("r%x", firstName[:4]), chart}
	if slices.Contains(args, t.distant) {
		command = append(command, "--kube-apiserver", t.distant)
	}
	return command, err
}
