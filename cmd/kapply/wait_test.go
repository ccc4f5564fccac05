package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kapply/kapply/internal/testcluster"
)

// The stand-in kubelet has no logs, so the proxy plays that part.
func TestLogsAreShownWithoutSecrets(t *testing.T) {
	u := tenantFor(t)
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/log") && r.URL.Query().Get("container") == "c" {
			_, _ = fmt.Fprint(w, "connecting with hunter2\n\x1b[31mrefused\n")
			return
		}
		next.ServeHTTP(w, r)
	})
	manifests := strings.Replace(job("bad"), "spec: {", "spec: {backoffLimit: 0, ", 1) +
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2, name: DB_URL}}\n"
	p := u.kapply(1, manifests, "apply", "--wait", "--logs", "--kubeconfig", proxy.Kubeconfig)
	u.contains(&p.stderr, "exited with 42: panic: *** is not set")
	u.contains(&p.stderr, "\n  | connecting with ***\n  | \\u001b[31mrefused\n")
}

func TestAJobThatItsTTLHasRemovedBeforeTheWaitPasses(t *testing.T) {
	u := tenantFor(t)
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if testcluster.IsWrite(r) && strings.HasSuffix(r.URL.Path, "/jobs") {
			answer := testcluster.Deliver(r, next)
			if _, err := u.Kubectl("", "wait", "job/work", "--for", "delete", "--timeout", "2m"); err != nil {
				t.Error(err)
			}
			w.WriteHeader(answer.Code)
			_, _ = w.Write(answer.Body.Bytes())
			return
		}
		next.ServeHTTP(w, r)
	})
	manifests := strings.Replace(job("good"), "spec: {", "spec: {ttlSecondsAfterFinished: 0, ", 1)
	u.kapply(0, manifests, "apply", "--wait", "--disable-compression", "--request-timeout", "3m", "--kubeconfig", proxy.Kubeconfig)
}
