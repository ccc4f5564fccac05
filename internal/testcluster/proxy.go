package testcluster

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"
)

// Interceptor stands between a client and the real server, which is behind next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Proxy is a loopback proxy that acts as one user.
type Proxy struct {
	*httptest.Server
	Kubeconfig string
}

// Proxy starts a proxy that lasts until Close or the end of the test.
func (u *User) Proxy(t testing.TB, intercept Interceptor) *Proxy {
	t.Helper()
	server, err := url.Parse(u.Config.Host)
	if err != nil {
		t.Fatal(err)
	}
	transport, err := rest.TransportFor(u.Config)
	if err != nil {
		t.Fatal(err)
	}
	next := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(server) },
	}
	p := &Proxy{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { intercept(w, r, next) }))
	t.Cleanup(p.Close)
	config := fmt.Sprintf(`{"current-context": "proxy", "clusters": [{"name": "proxy", "cluster": {"server": %q}}],
		"contexts": [{"name": "proxy", "context": {"cluster": "proxy", "namespace": %q}}]}`, p.URL, u.Name)
	if err := os.WriteFile(p.Kubeconfig, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return p
}

// IsWrite reports whether a request could change something.
func IsWrite(r *http.Request) bool { return r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") }

// Deliver lets the server carry a request out, whatever becomes of the client, and
// returns the answer.
func Deliver(r *http.Request, next http.Handler) *httptest.ResponseRecorder {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	defer cancel()
	answer := httptest.NewRecorder()
	next.ServeHTTP(answer, r.WithContext(ctx))
	return answer
}

// Reset ends a request by dropping its connection.
func Reset() { panic(http.ErrAbortHandler) }
