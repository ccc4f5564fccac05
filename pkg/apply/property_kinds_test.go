package apply_test

import "fmt"

// sampleKind makes random valid manifests of one kind.
type sampleKind struct {
	kind, resource string
	versions       []string
	clusterScoped  bool
	// fields returns what follows the metadata, as the inside of a YAML flow map.
	fields func(g generator, apiVersion string) string
	// theirs is what a second manager adds beside an annotation. No manifest has it.
	theirs string
	// staysPut says that a backup of it cannot simply be created again.
	staysPut bool
}

func sampleKinds() []sampleKind {
	const rbac, admission = "rbac.authorization.k8s.io/v1", "admissionregistration.k8s.io/v1"
	const selector = "selector: {matchLabels: {app: sample}}"
	const theirEnv = "spec: {template: {spec: {containers: [{name: main, env: [{name: theirs, value: x}]}]}}}"
	v := func(versions ...string) []string { return versions }
	return []sampleKind{
		{kind: "Deployment", resource: "deployments", versions: v("apps/v1"), theirs: theirEnv, fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {replicas: 0, paused: true, %s, %s, %s}", selector, g.template(""), g.some("revisionHistoryLimit: "+g.oneOf("10", "2"),
				"strategy: "+g.oneOf("{}", "{type: Recreate}", "{rollingUpdate: {maxSurge: 2}}", "{type: RollingUpdate}")))
		}},
		{kind: "ConfigMap", resource: "configmaps", versions: v("v1"), theirs: "data: {theirs: x}", fields: func(g generator, _ string) string {
			return g.some("data: {"+g.some("a: "+g.oneOf("one", "null"), "b.c: "+g.oneOf("one", `""`))+"}", "binaryData: {bin: "+g.oneOf("YQ==", "Yg==")+"}")
		}},
		{kind: "Service", resource: "services", versions: v("v1"), fields: generator.service},
		{kind: "Role", resource: "roles", versions: v(rbac), fields: generator.rules},
		{kind: "StatefulSet", resource: "statefulsets", versions: v("apps/v1"), theirs: theirEnv, fields: func(g generator, _ string) string {
			const claim = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
			return fmt.Sprintf("spec: {replicas: 0, serviceName: db, volumeClaimTemplates: [%s], %s, %s, %s}", claim, selector, g.template(""), g.some(
				"updateStrategy: "+g.oneOf("{type: OnDelete}", "{type: RollingUpdate, rollingUpdate: {partition: 1}}"),
				"persistentVolumeClaimRetentionPolicy: {"+g.some("whenDeleted: Delete", "whenScaled: Retain")+"}"))
		}},
		{kind: "Secret", resource: "secrets", versions: v("v1"), theirs: "data: {theirs: eA==}", fields: func(g generator, _ string) string {
			return g.some("stringData: {"+g.some("a: "+g.oneOf("one", "two"), "b: x")+"}", "data: {c: YQ==}", "type: Opaque")
		}},
		{kind: "HorizontalPodAutoscaler", resource: "horizontalpodautoscalers", versions: v("autoscaling/v1", "autoscaling/v2"), fields: generator.autoscaler},
		{kind: "NetworkPolicy", resource: "networkpolicies", versions: v("networking.k8s.io/v1"), fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {podSelector: %s, %s}", g.oneOf("{}", "{matchLabels: {a: b}}"), g.some(
				"ingress: ["+g.some("{ports: [{port: 80}]}", "{from: [{podSelector: {}}]}")+"]", "policyTypes: "+g.oneOf("[Ingress]", "[Ingress, Egress]")))
		}},
		{kind: "DaemonSet", resource: "daemonsets", versions: v("apps/v1"), theirs: theirEnv, fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {%s, %s, %s}", selector, g.template("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}},"),
				g.some("updateStrategy: "+g.oneOf("{type: OnDelete}", "{rollingUpdate: {maxUnavailable: 2}}"), "minReadySeconds: "+g.oneOf("0", "5")))
		}},
		{kind: "ServiceAccount", resource: "serviceaccounts", versions: v("v1"), theirs: "secrets: [{name: theirs}]", fields: func(g generator, _ string) string {
			return g.some("automountServiceAccountToken: "+g.oneOf("true", "false"), "imagePullSecrets: ["+g.some("{name: a}", "{name: b}")+"]")
		}},
		{kind: "Ingress", resource: "ingresses", versions: v("networking.k8s.io/v1"), fields: func(g generator, _ string) string {
			backend := g.oneOf("{service: {name: a, port: {number: 80}}}", "{service: {name: a, port: {name: http}}}", "{resource: {kind: Bucket, name: b}}")
			return fmt.Sprintf("spec: {defaultBackend: %s, %s}", backend, g.some("ingressClassName: a", "tls: [{hosts: [a.test]}]", "rules: ["+g.some("{host: a.test}", "{host: b.test}")+"]"))
		}},
		{kind: "LimitRange", resource: "limitranges", versions: v("v1"), fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {limits: [{type: Container, max: {cpu: %s}, %s}]}", g.oneOf("2", "4"), g.some("min: {cpu: 0.1}", "default: {memory: 1024Mi}"))
		}},
		{kind: "CronJob", resource: "cronjobs", versions: v("batch/v1"), fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {schedule: '@yearly', suspend: true, jobTemplate: {spec: {%s, %s}}, %s}", g.template("restartPolicy: Never,"),
				g.some("backoffLimit: "+g.oneOf("6", "1")), g.some("concurrencyPolicy: "+g.oneOf("Allow", "Forbid"), "startingDeadlineSeconds: 5"))
		}},
		{kind: "RoleBinding", resource: "rolebindings", versions: v(rbac), fields: func(g generator, _ string) string {
			return "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: none}, " +
				g.some("subjects: ["+g.some("{kind: User, name: a}", "{kind: Group, name: b}", "{kind: ServiceAccount, name: c}")+"]")
		}},
		{kind: "PodDisruptionBudget", resource: "poddisruptionbudgets", versions: v("policy/v1"), fields: func(g generator, _ string) string {
			return fmt.Sprintf("spec: {%s, %s}", g.oneOf("minAvailable: 1", "maxUnavailable: 10%"), g.some(g.oneOf(selector, "selector: {}"), "unhealthyPodEvictionPolicy: AlwaysAllow"))
		}},
		{kind: "PersistentVolumeClaim", resource: "persistentvolumeclaims", versions: v("v1"), staysPut: true, fields: func(g generator, _ string) string {
			return "spec: {storageClassName: none, accessModes: [ReadWriteOnce], resources: {requests: {storage: " + g.oneOf("1Gi", "1024Mi") + "}}, " + g.some("volumeMode: Filesystem") + "}"
		}},
		{kind: "Job", resource: "jobs", versions: v("batch/v1"), staysPut: true, fields: func(g generator, _ string) string {
			return "spec: {suspend: true, completions: 1, template: {metadata: {labels: {app: sample}}, spec: {restartPolicy: Never, containers: [{name: main, image: img}]}}, " +
				g.some("parallelism: "+g.oneOf("1", "2"), "ttlSecondsAfterFinished: 60", "backoffLimit: 2") + "}"
		}},
		{kind: "ResourceQuota", resource: "resourcequotas", versions: v("v1"), theirs: "spec: {hard: {count/theirs.test: '1'}}", fields: func(g generator, _ string) string {
			return "spec: {" + g.some("hard: {"+g.some("count/a.test: "+g.oneOf("1", "1000"), "count/b.test: '2'")+"}") + "}"
		}},
		{kind: "ValidatingWebhookConfiguration", resource: "validatingwebhookconfigurations", versions: v(admission), clusterScoped: true, fields: generator.webhooks},
		{kind: "ClusterRole", resource: "clusterroles", versions: v(rbac), clusterScoped: true, fields: generator.rules},
	}
}

func gadgetKind() sampleKind {
	return sampleKind{
		kind: "Gadget", resource: "gadgets", versions: []string{"property.example.com/v1", "property.example.com/v2"},
		theirs: "spec: {free: {theirs: 1}, ports: [{port: 1, name: theirs}]}",
		fields: func(g generator, _ string) string {
			return "spec: {always: here, " + g.some("free: "+g.entries(), "size: "+g.oneOf("1", "7"), "tags: ["+g.some("a", "b", "c")+"]",
				"tls: {"+g.some("host: h")+"}", "whole: {"+g.some("a: one", "b: two")+"}", "steps: ["+g.some("{v: 1}", "{v: 2, w: 2}")+"]",
				"ports: ["+g.some("{port: 80, name: "+g.oneOf("a", "b")+"}", "{port: 81, "+g.some("protocol: TCP")+"}", "{port: 80, protocol: UDP}")+"]") + "}"
		},
	}
}

func (g generator) template(always string) string {
	containers := g.container("main")
	if g.IntN(2) == 0 {
		containers += ", {name: side, image: 'img:1', " + g.some("securityContext: {"+g.some("runAsUser: 5")+"}",
			"env: [{name: A, "+g.oneOf("value: a", "valueFrom: {configMapKeyRef: {name: c, key: k}}")+"}]",
			"ports: [{name: http, containerPort: "+g.oneOf("8080", "8081")+"}]") + "}"
	}
	return fmt.Sprintf("template: {metadata: {labels: {app: sample}, %s}, spec: {%s containers: [%s], %s}}", g.some("annotations: "+g.entries()), always, containers,
		g.some("serviceAccountName: "+g.oneOf("one", "two", `""`), "nodeSelector: {disk: "+g.oneOf("ssd", "hdd")+"}", "tolerations: ["+g.some("{key: a}")+"]",
			"dnsPolicy: "+g.oneOf("ClusterFirst", "Default"), "volumes: [{name: v, "+g.oneOf("emptyDir: {}", "configMap: {name: c}")+"}]"))
}

func (g generator) service(string) string {
	ports := g.oneOf("{port: 80}", "{name: http, port: 80}", "{name: http, port: 8080, targetPort: web}",
		"{name: http, port: 80, protocol: TCP}, {name: dns, port: 53, protocol: UDP}")
	return fmt.Sprintf("spec: {ports: [%s], %s}", ports, g.some("selector: {app: "+g.oneOf("a", "b")+"}",
		"type: "+g.oneOf("ClusterIP", "NodePort"), "sessionAffinity: "+g.oneOf("None", "ClientIP")))
}

func (g generator) rules(string) string {
	return g.some("rules: [" + g.some("{apiGroups: [''], resources: [pods], verbs: [get], "+g.some("resourceNames: "+g.oneOf("[a]", "null"))+"}",
		"{apiGroups: [apps], resources: [deployments], verbs: "+g.oneOf("[get]", "[get, list]")+"}") + "]")
}

func (g generator) autoscaler(apiVersion string) string {
	target := "targetCPUUtilizationPercentage: " + g.oneOf("50", "80")
	if apiVersion == "autoscaling/v2" {
		target = "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: " + g.oneOf("60", "80") + "}}}]"
	}
	return "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}, maxReplicas: 5, " + g.some(target, "minReplicas: "+g.oneOf("1", "2")) + "}"
}

// webhooks match a group that does not exist, so the server never calls them.
func (g generator) webhooks(string) string {
	return fmt.Sprintf("webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: %s, %s}]",
		g.oneOf("{url: 'https://127.0.0.1:1/'}", "{url: 'https://127.0.0.1:1/other'}"),
		g.some("failurePolicy: "+g.oneOf("Fail", "Ignore"), "namespaceSelector: "+g.oneOf("{}", "{matchLabels: {a: b}}"),
			"rules: [{apiGroups: [none.test], apiVersions: [v1], resources: [none], operations: "+g.oneOf("[CREATE]", "[UPDATE]")+"}]"))
}

const gadgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.property.example.com}
spec:
  group: property.example.com
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              always: {type: string}
              size: {type: integer, default: 7}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              whole: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
              tls: {type: object, properties: {host: {type: string}, mode: {type: string, default: strict}}}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              steps: {type: array, items: {type: object, properties: {v: {type: integer}, w: {type: integer, default: 9}}}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: HTTP}, name: {type: string}}}
  - {name: v2, served: true, storage: false, schema: *schema}
`
