apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:{{ .Values.tag }}"}]}
---
apiVersion: v1
kind: Secret
metadata: {name: web-password}
data:
  password: {{ randAlphaNum 12 | b64enc | quote }}
{{- if eq .Values.tag "1" }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: retired}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: drop-database, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}
