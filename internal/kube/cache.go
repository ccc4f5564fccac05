package kube

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/object"
)

// diskCache is kubectl's discovery cache for one server, with the same files and
// the same lifetime; "" is none. A cache that fails only costs a request.
type diskCache string

func newDiskCache(dir, host string) diskCache {
	if dir == "" {
		return ""
	}
	host = strings.TrimPrefix(strings.TrimPrefix(host, "https://"), "http://")
	return diskCache(filepath.Join(dir, "discovery", regexp.MustCompile(`[^(\w/.)]`).ReplaceAllString(host, "_")))
}

func (c diskCache) file(gv schema.GroupVersion) string {
	if c == "" || !filepath.IsLocal(gv.String()) {
		return ""
	}
	return filepath.Join(string(c), gv.String(), "serverresources.json")
}

func (c diskCache) read(gv schema.GroupVersion) *metav1.APIResourceList {
	const lifetime = 6 * time.Hour
	if info, err := os.Stat(c.file(gv)); err != nil || time.Since(info.ModTime()) > lifetime {
		return nil
	}
	data, _ := os.ReadFile(c.file(gv))
	list, err := object.Unmarshal[metav1.APIResourceList](data)
	if err != nil {
		return nil
	}
	return &list
}

// write stores a list, or forgets the version if that is nil. It renames the file
// into place, because other processes read it.
func (c diskCache) write(gv schema.GroupVersion, list *metav1.APIResourceList) {
	file := c.file(gv)
	if file == "" || list == nil || os.MkdirAll(filepath.Dir(file), 0o750) != nil {
		_ = os.Remove(file)
		return
	}
	temporary, err := os.CreateTemp(filepath.Dir(file), "serverresources.json.")
	if err != nil {
		return
	}
	list.Kind, list.APIVersion = "APIResourceList", "v1"
	_, err = temporary.Write(object.Encode(list))
	if temporary.Close() != nil || err != nil || os.Rename(temporary.Name(), file) != nil {
		_ = os.Remove(temporary.Name())
	}
}
