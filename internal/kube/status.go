package kube

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kapply/kapply/internal/object"
)

// errorOf reads a failed reply. One that is not a Status comes from a proxy, and
// its text, which may echo the request, is left out.
func errorOf(response *http.Response) error {
	const limit = 16 << 20 // a Status can quote a whole object
	body, err := io.ReadAll(io.LimitReader(response.Body, limit))
	if err != nil {
		return err
	}
	status, err := object.Unmarshal[metav1.Status](body)
	if err != nil || status.Kind != "Status" {
		status = metav1.Status{Message: fmt.Sprintf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))}
	}
	status.Status, status.Code = metav1.StatusFailure, int32(response.StatusCode)
	if status.Details == nil {
		status.Details = &metav1.StatusDetails{}
	}
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil {
		status.Details.RetryAfterSeconds = int32(seconds)
	}
	return &apierrors.StatusError{ErrStatus: status}
}

func StatusOf(err error) metav1.Status {
	status := metav1.Status{}
	if e, ok := errors.AsType[*apierrors.StatusError](err); ok {
		status = e.ErrStatus
	}
	if status.Details == nil {
		status.Details = &metav1.StatusDetails{}
	}
	return status
}

// StatusCode returns the HTTP status of an error, or 0 if the server gave none.
func StatusCode(err error) int { return int(StatusOf(err).Code) }

func isStatus(err error) bool { return StatusCode(err) != 0 }

// IsNotServed tells a missing resource from a missing object, which has a name.
func IsNotServed(err error) bool {
	return StatusCode(err) == http.StatusNotFound && StatusOf(err).Details.Name == ""
}

// IsNamespaceMissing reports whether a write failed for want of its Namespace.
func IsNamespaceMissing(err error) bool {
	return StatusCode(err) == http.StatusNotFound && StatusOf(err).Details.Kind == "namespaces"
}

// HasMoved reports whether a write failed because t is no longer what it was
// planned on: it has changed, appeared or gone.
func HasMoved(err error, t Target) bool {
	switch status := StatusOf(err); status.Code {
	case http.StatusConflict:
		return true
	case http.StatusNotFound:
		return status.Details.Name == t.Name && status.Details.Kind == t.Resource.Resource
	}
	return false
}

// MissingRight returns the right that the authoriser refused, as in `patch
// deployments.apps in namespace prod`, or "" for any other error.
func MissingRight(err error) string {
	if StatusCode(err) != http.StatusForbidden {
		return ""
	}
	m := regexp.MustCompile(`cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?`).FindStringSubmatch(err.Error())
	if m == nil {
		return ""
	}
	right := m[1] + " " + strings.TrimSuffix(m[2]+"."+m[3], ".")
	if m[4] == "" {
		return right + " at the cluster scope"
	}
	return right + " in namespace " + m[4]
}
