apiVersion: v1
kind: Secret
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: format1-client-extra
    applyset.kubernetes.io/contains-group-kinds: ConfigMap,Deployment.apps,Role.rbac.authorization.k8s.io,Secret,ServiceAccount
    applyset.kubernetes.io/tooling: kapply/v0.0.0-dev
  creationTimestamp: "2026-12-25T17:21:13Z"
  labels:
    applyset.kubernetes.io/id: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:applyset.kubernetes.io/additional-namespaces: {}
          f:applyset.kubernetes.io/contains-group-kinds: {}
          f:applyset.kubernetes.io/tooling: {}
        f:labels:
          .: {}
          f:applyset.kubernetes.io/id: {}
      f:type: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:15Z"
  name: shop
  namespace: format1-client
  resourceVersion: "210"
  uid: d6b58f9e-f035-4a32-a7b5-e952fd27a3a2
type: Opaque
