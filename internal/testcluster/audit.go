package testcluster

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// The server logs RequestReceived before it answers, so a client that has ended
// has all its requests in the log.
const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules:
- {level: None, users: [system:apiserver, ` + controllersUser + `]}
- {level: Metadata}
`

func (c *Cluster) auditLog() string { return filepath.Join(c.dir, "audit.log") }

// Request is one line of the audit log.
type Request struct {
	Verb      string
	URI       string `json:"requestURI"`
	UserAgent string
	User      struct{ Username string }
}

// IsDryRun reports whether the request was one.
func (r Request) IsDryRun() bool { return strings.Contains(r.URI, "dryRun=All") }

// IsWrite reports whether the request could change something.
func (r Request) IsWrite() bool {
	return r.Verb != "get" && r.Verb != "list" && r.Verb != "watch" && !r.IsDryRun()
}

// Requests returns what the user has asked of the server since the last call.
func (u *User) Requests() ([]Request, error) {
	requests, size, err := u.uncounted()
	u.counted += size
	return requests, err
}

// PeekRequests is Requests, but leaves them for the next call too.
func (u *User) PeekRequests() ([]Request, error) {
	requests, _, err := u.uncounted()
	return requests, err
}

func (u *User) uncounted() (requests []Request, size int64, err error) {
	file, err := os.Open(u.cluster.auditLog())
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.NewSectionReader(file, u.counted, math.MaxInt64-u.counted))
	if err != nil {
		return nil, 0, err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1] // another user's line may be half written

	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(`"username":"`+u.Name+`"`)) {
			continue
		}
		var r Request
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, 0, err
		}
		requests = append(requests, r)
	}
	return requests, int64(len(data)), nil
}
