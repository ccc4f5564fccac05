package apply_test

import (
	"fmt"
	"testing"

	"github.com/kapply/kapply/pkg/apply"
)

// These tests change the cluster between Plan and Execute.

func configMap(name, data string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}\n", name, data)
}

func deployment(image string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: ` + image + `}]}}}}`
}

func TestObjectThatAppearsIsNotOverwritten(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		plan := u.plan(configMap("a", "k: ours"), options)
		options.Upsert = true
		upsert := u.plan(configMap("a", "k: ours"), options)
		u.kubectl("create", "configmap", "a", "--from-literal", "k=theirs")

		u.requireFailure(plan, "someone else created it since the plan")
		u.requireField("configmap/a", "{.data.k}{.metadata.labels}", "theirs")

		u.execute(upsert)
		if u.requireField("configmap/a", "{.data.k}", "ours"); upsert.Changes[0].Action != apply.Configured {
			u.t.Errorf("the action is %s", upsert.Changes[0].Action)
		}
	})
}

func TestScaleBetweenPlanAndWriteIsNotUndone(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		u.apply(deployment("one"), options)
		guarded := u.plan(deployment("two"), options)
		options.Ignore = []string{"spec.replicas"}
		ignoring := u.plan(deployment("two"), options)
		u.kubectl("scale", "deployment/web", "--replicas", "4")

		u.requireFailure(guarded, "it changed since the plan")
		u.execute(ignoring)
		u.requireField("deployment/web", "{.spec.replicas} {..image}", "4 two")
	})
}

func TestScaleDuringAdoptionIsNotUndone(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		if _, err := u.Kubectl("---\n"+deployment("one"), "apply", "-f", "-"); err != nil {
			u.t.Fatal(err)
		}
		options.Operation, options.Ignore = apply.Adopt, []string{"spec.replicas"}
		plan := u.plan(deployment("one"), options)
		u.kubectl("scale", "deployment/web", "--replicas", "4")
		u.execute(plan)
		u.requireField("deployment/web", "{.spec.replicas} {.metadata.labels.kapply/managed}", "4 true")
	})
}

func TestChangeToOtherFieldsIsKept(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		u.apply(configMap("a", "k: one"), options)
		plan := u.plan(configMap("a", "k: two"), options)
		u.kubectl("patch", "configmap/a", "-p", `{"data":{"other":"theirs"}}`)
		u.execute(plan)
		u.requireField("configmap/a", "{.data}", `{"k":"two","other":"theirs"}`)
	})
}

func TestOfTwoRunsFromOneVersionOneSucceeds(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		u.apply(configMap("a", "k: v"), options)
		options.Upsert = true
		first, second := u.plan(configMap("a", "k: v, first: v"), options), u.plan(configMap("a", "k: v, second: v"), options)
		u.execute(first)
		u.requireFailure(second, "it changed since the plan")
		u.requireField("configmap/a", "{.data}", `{"first":"v","k":"v"}`)
	})
}

func TestPruneSparesWhatChangedHands(t *testing.T) {
	u := tenantFor(t)
	options := apply.Options{Set: "s", SetNamespace: u.Name, Prune: true, AllowEmpty: true}
	u.apply(configMap("recreated", "")+configMap("moved", ""), options)
	plan := u.plan("", options)
	u.kubectl("delete", "configmap/recreated")
	u.kubectl("create", "configmap", "recreated")
	u.apply(configMap("moved", ""), apply.Options{Set: "other", SetNamespace: u.Name, Upsert: true})

	u.requireFailure(plan, "another object has taken its name")
	u.kubectl("get", "configmap/recreated", "configmap/moved")
}

func TestPruneNeverDeletesANewerWrite(t *testing.T) {
	inBothModes(t, func(u tenant, options apply.Options) {
		options.Set, options.SetNamespace, options.Prune, options.AllowEmpty = "s", u.Name, true, true
		secret := func(value string) string {
			return "{apiVersion: v1, kind: Secret, metadata: {name: x}, stringData: {k: " + value + "}}"
		}
		u.apply(secret("one"), options)
		plan := u.plan("", options)
		u.apply(secret("two"), options)
		u.requireFailure(plan, "it was written since the plan")
		u.requireField("secret/x", "{.data.k}", "dHdv")
	})
}

func TestAPlanThatAnotherRunOvertookIsMadeAgain(t *testing.T) {
	u := tenantFor(t)
	options := apply.Options{Set: "s", SetNamespace: u.Name, Prune: true, AllowEmpty: true}
	u.apply(configMap("x", ""), options)
	reviewing, reviewed := options, 0
	reviewing.OnReplan = func(p *apply.Plan) error {
		reviewed = len(p.Changes)
		return nil
	}
	unreviewed, plan := u.plan("", options), u.plan("", reviewing)
	u.apply(configMap("z", ""), options)

	u.requireFailure(unreviewed, "the approved plan does not have that")
	u.execute(plan)
	if reviewed != 1 || plan.Changes[0].Ref.Name != "z" || plan.Changes[0].Outcome != apply.Done || plan.Revision != 3 {
		t.Errorf("it reviewed %d changes, and made %+v as revision %d", reviewed, plan.Changes[0], plan.Revision)
	}
}

func TestNamespaceIsCheckedAgainBeforeItGoes(t *testing.T) {
	u := tenantFor(t)
	namespace := "{apiVersion: v1, kind: Namespace, metadata: {name: " + u.Name + "-app}}"
	u.apply(namespace, apply.Options{})
	plan := u.plan(namespace, apply.Options{Operation: apply.Delete})
	u.kubectl("create", "configmap", "late", "-n", u.Name+"-app")
	u.requireFailure(plan, "configmap/late")
	u.requireField("namespace/"+u.Name+"-app", "{.status.phase}", "Active")
}

func TestPlanIsExecutedOnce(t *testing.T) {
	u := tenantFor(t)
	plan, preview := u.plan(configMap("a", ""), apply.Options{}), u.plan(configMap("b", ""), apply.Options{Preview: true})
	u.execute(plan)
	if u.client.Execute(t.Context(), plan) == nil || u.client.Execute(t.Context(), preview) == nil {
		t.Error("a plan was executed twice, or a preview was")
	}
}
