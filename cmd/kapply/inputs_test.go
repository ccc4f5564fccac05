package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestInputs applies each of testdata/inputs, which are manifests as people save them.
func TestInputs(t *testing.T) {
	t.Parallel()
	const dir = "../../testdata/inputs"
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string]struct {
		Objects []map[string]any // values by dotted path
		Error   []string         // words of the message; a number is a line
		Note    string
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			u := tenantFor(t)
			p := u.start(u.command("", "apply", "-f", filepath.Join(dir, name)))
			if want.Error != nil {
				u.requireError(p, name, want.Error)
				return
			}
			u.require(p, 0)
			if got := strings.Count(p.stdout.String(), " created\n"); got != len(want.Objects) {
				t.Errorf("%d objects were created, want %d", got, len(want.Objects))
			}
			if warned := strings.Contains(p.stderr.String(), "warning:"); warned != strings.Contains(want.Note, "warn") {
				t.Errorf("warned is %v, but the note says %q:\n%s", warned, want.Note, &p.stderr)
			}
			for _, object := range want.Objects {
				u.requireValues(object)
			}
		})
	}
}

func (u tenant) requireError(p *process, file string, words []string) {
	u.require(p, 1)
	for _, word := range words {
		if regexp.MustCompile(`^\d+$`).MatchString(word) {
			word = file + ":" + word + ":"
		}
		u.contains(&p.stderr, word)
	}
	requests, err := u.Requests()
	for _, r := range requests {
		if r.IsWrite() && strings.HasPrefix(r.UserAgent, "kapply") {
			u.t.Errorf("it wrote %s", r.URI)
		}
	}
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u tenant) requireValues(want map[string]any) {
	var stored any
	if err := json.Unmarshal([]byte(u.kubectl("", "get", want["kind"].(string), want["name"].(string), "-o", "json")), &stored); err != nil {
		u.t.Fatal(err)
	}
	delete(want, "name")
	for path, value := range want {
		got := stored
		for step := range strings.SplitSeq(path, ".") {
			if index, err := strconv.Atoi(step); err == nil {
				got = got.([]any)[index]
			} else {
				got = got.(map[string]any)[step]
			}
		}
		if diff := cmp.Diff(value, got); diff != "" {
			u.t.Errorf("%s: -want +got:\n%s", path, diff)
		}
	}
}
