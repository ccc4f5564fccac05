package main

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admission "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// denyWith registers a webhook that denies one operation on the tenant's ConfigMaps.
// It returns when the server calls it.
func (u tenant) denyWith(operation admission.Operation, status metav1.Status) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admission.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		review.Response = &admission.AdmissionResponse{UID: review.Request.UID, Allowed: review.Request.Name != "probe"}
		if review.Request.Name == "a" && review.Request.Operation == operation {
			review.Response.Allowed, review.Response.Result = false, &status
		}
		_ = json.NewEncoder(w).Encode(review) // the server reports a broken answer
	}))
	u.t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	u.kapply(0, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: hook.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps]}]
  clientConfig: {caBundle: %[2]s, url: %[3]q}
`, u.Name, base64.StdEncoding.EncodeToString(authority), server.URL), "apply")
	err := waitFor(func() error {
		if _, err := u.Kubectl("", "create", "configmap", "probe", "--dry-run=server"); err == nil {
			return errors.New("the webhook is never called")
		}
		return nil
	})
	if err != nil {
		u.t.Fatal(err)
	}
}

func TestADenialIsShownWhateverItsCode(t *testing.T) {
	t.Parallel()
	for code, reason := range map[int32]metav1.StatusReason{401: "Unauthorized", 404: "NotFound", 409: "AlreadyExists", 429: "TooManyRequests"} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			u := tenantFor(t)
			u.kapply(0, configMap("a", "k: v"), "apply")
			u.denyWith(admission.Delete, metav1.Status{Code: code, Reason: reason, Message: "a ticket is missing"})
			for _, preflight := range []string{"--preflight=true", "--preflight=false"} {
				u.contains(&u.kapply(1, configMap("a", "k: v"), "delete", preflight).stderr, "denied the request: a ticket is missing")
			}
		})
	}
}

func TestForceReplacesOnlyWhatAWebhookHoldsImmutable(t *testing.T) {
	t.Parallel()
	fieldError := &metav1.StatusDetails{Causes: []metav1.StatusCause{{Type: "FieldValueForbidden", Field: "data.k", Message: "Forbidden: it is set once"}}}
	for name, test := range map[string]struct {
		status metav1.Status
		code   int
	}{
		"in words":         {metav1.Status{Code: 403, Message: "data.k is immutable"}, 0},
		"as a field error": {metav1.Status{Code: 422, Reason: "Invalid", Message: "see the causes", Details: fieldError}, 0},
		"a change freeze":  {metav1.Status{Code: 403, Message: "no updates on Fridays"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			u := tenantFor(t)
			u.kapply(0, configMap("a", "k: old"), "apply")
			u.denyWith(admission.Update, test.status)
			refused := u.kapply(1, configMap("a", "k: new"), "apply")
			u.contains(&refused.stderr, test.status.Message)
			if test.status.Details != nil {
				u.contains(&refused.stderr, "data.k: Forbidden: it is set once")
			}
			if suggested := strings.Contains(refused.stderr.String(), "--force"); suggested != (test.code == 0) {
				t.Errorf("it says %s", &refused.stderr)
			}
			u.kapply(test.code, configMap("a", "k: new"), "apply", "--force")
		})
	}
}
