package apply_test

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	admission "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/kapply/kapply/pkg/apply"
)

// review adds a key to a ConfigMap, and denies a Secret while quoting all of it.
func review(w http.ResponseWriter, r *http.Request) {
	var review admission.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Response = &admission.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, PatchType: new(admission.PatchTypeJSONPatch),
		Patch: []byte(`[{"op":"add","path":"/data/injected","value":"by-webhook"}]`),
	}
	if review.Request.Kind.Kind == "Secret" {
		review.Response = &admission.AdmissionResponse{UID: review.Request.UID, Result: &metav1.Status{Message: "no: " + string(review.Request.Object.Raw)}}
	}
	_ = json.NewEncoder(w).Encode(review) // the server reports a broken answer
}

// registerWebhook points a webhook at the Service "hook", which does not exist yet,
// and returns its manifest when the server calls it.
func (u tenant) registerWebhook() string {
	certificate, key, err := cert.GenerateSelfSignedCertKey("hook."+u.Name+".svc", nil, nil)
	pair, pairErr := tls.X509KeyPair(certificate, key)
	if err != nil || pairErr != nil {
		u.t.Fatal(err, pairErr)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(review))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	u.t.Cleanup(server.Close)
	manifest := fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: hook.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps, secrets]}]
  clientConfig: {caBundle: %[2]s, service: {name: hook, namespace: %[1]s, port: %[3]d}}
`, u.Name, base64.StdEncoding.EncodeToString(certificate), server.Listener.Addr().(*net.TCPAddr).Port)
	u.apply(manifest, apply.Options{})
	for range 300 {
		if _, err := u.Kubectl("", "create", "configmap", "probe", "--dry-run=server"); err != nil {
			return manifest
		}
		time.Sleep(100 * time.Millisecond)
	}
	u.t.Fatal("the webhook is never called")
	return ""
}

func TestRunCanRepairItsOwnDeadWebhook(t *testing.T) {
	u := tenantFor(t)
	repaired := strings.Replace(u.registerWebhook(), "sideEffects: None", "sideEffects: None\n  failurePolicy: Ignore", 1)
	u.apply(repaired+configMap("a", "k: v"), apply.Options{})
	u.requireField("configmap/a", "{.data.k}", "v")
}

func TestWebhooks(t *testing.T) {
	u := tenantFor(t)
	u.registerWebhook()

	// An object waits for the Service behind a webhook, if the same input has that.
	service := "---\n{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {type: ExternalName, externalName: localhost}}\n"
	plan := u.plan(configMap("a", "k: v")+service, apply.Options{})
	if got := plan.Changes[0].NotValidated; got != "it needs service/hook first" {
		t.Errorf("NotValidated is %q", got)
	}
	u.execute(plan)

	// What a webhook adds is in the diff, and is no drift afterwards.
	plan = u.plan(configMap("a", "k: v")+configMap("b", "k: v"), apply.Options{})
	if _, after := plan.Changes[1].BeforeAndAfter(); plan.Changes[0].Action != apply.Unchanged || !strings.Contains(string(after), "by-webhook") {
		t.Errorf("a is %s, and b becomes %s", plan.Changes[0].Action, after)
	}

	// A webhook cannot make kapply print a Secret.
	plan = u.plan("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hunter2}}", apply.Options{SkipPreflight: true})
	u.requireFailure(plan, "denied the request")
	if problems := fmt.Sprint(plan.Problems()); strings.Contains(problems, "hunter2") || strings.Contains(problems, "aHVudGVyMg") {
		t.Error(problems)
	}
}
