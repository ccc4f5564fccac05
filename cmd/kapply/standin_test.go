package main

import (
	"bytes"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
)

func TestNoSecretValueGoesToAnotherNamespace(t *testing.T) {
	u := tenantFor(t)
	var checks atomic.Int64
	proxy := u.Proxy(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body) // the server would report a short one
		if bytes.Contains(body, []byte(`"password"`)) {
			checks.Add(1)
		}
		if bytes.Contains(body, []byte("hunter2")) || bytes.Contains(body, []byte("aHVudGVyMg")) {
			t.Errorf("the value went to %s", r.URL.Path)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	})
	defer proxy.Close()
	u.kapply(1, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: "+u.Name+"-new}}\n"+
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: "+u.Name+"-new}, stringData: {password: hunter2}}\n",
		"diff", "--kubeconfig", proxy.Kubeconfig)
	if checks.Load() != 1 {
		t.Errorf("the Secret was checked %d times", checks.Load())
	}
}
