apiVersion: v1
kind: ServiceAccount
metadata: {name: old, namespace: "${NS}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: far, namespace: "${NS}-extra"}
data: {k: v}
