package input

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kapply/kapply/internal/text"
)

func (r *reader) readKustomization(ctx context.Context, folder string) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // as kubectl, so that lines match its output
	resources, err := krusty.MakeKustomizer(options).Run(notingDisk{filesys.MakeFsOnDisk(), r}, folder)
	var rendered []byte
	if err == nil {
		rendered, err = resources.AsYaml()
	}
	if err != nil {
		r.fail(folder, "kustomize: "+withoutContent(err.Error()), "`kubectl kustomize "+text.Shell(folder)+"` shows the whole error")
		return
	}
	r.readStream(ctx, folder+" (kustomize output)", bytes.NewReader(rendered))
}

// notingDisk tells the reader of each file that kustomize reads.
type notingDisk struct {
	filesys.FileSystem
	reader *reader
}

func (d notingDisk) ReadFile(path string) ([]byte, error) {
	d.reader.noteRead(os.Stat(path))
	return d.FileSystem.ReadFile(path)
}

// withoutContent cuts an error of kustomize where it starts to quote its input,
// which may be a Secret or the literals of one.
func withoutContent(message string) string {
	quoting := regexp.MustCompile("literal source|env source|\\n|[{`]|map\\[|\\[patch|patch: |(?i)data:|unknown anchor")
	if at := quoting.FindStringIndex(message); at != nil {
		return strings.TrimSpace(message[:at[1]]) + " …"
	}
	return message
}

// isKustomization goes by the name, unless the file is an ordinary manifest such
// as Flux's Kustomization.
func isKustomization(path string) bool {
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && (bytes.Contains(content, []byte("kustomize.config.k8s.io/")) || !regexp.MustCompile(`(?m)^apiVersion:`).Match(content))
}

func (r *reader) pointToKustomize(path string) {
	r.fail(path, "this is a kustomization, not a manifest", "use -k "+text.Shell(filepath.Dir(path))+" in place of -f")
}
