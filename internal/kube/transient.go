package kube

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// isTransient reports whether the same request may well succeed a moment later.
func isTransient(err error) bool {
	if err == nil {
		return false
	}
	switch StatusCode(err) {
	case 0:
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	case http.StatusInternalServerError:
		// Most are for good: an unknown field, an object too large for etcd.
		unquoted, _, _ := strings.Cut(err.Error(), `"`)
		return apierrors.IsServerTimeout(err) || containsAny(unquoted, "etcdserver: leader changed", "etcdserver: request timed out", "etcdserver: no leader")
	default:
		return false
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return !dns.IsNotFound
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op != "remote error" // a TLS alert
	}
	return errors.Is(err, errSilent) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || utilnet.IsTimeout(err) ||
		utilnet.IsProbableEOF(err) || containsAny(err.Error(), "http2: ", "stream error", "server closed idle connection")
}

// mayHaveLanded reports whether the server may have carried out a failed request.
func mayHaveLanded(err error) bool {
	if err == nil || utilnet.IsConnectionRefused(err) || apierrors.IsTooManyRequests(err) {
		return false
	}
	return !isStatus(err) || isTransient(err)
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
