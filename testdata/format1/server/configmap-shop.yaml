apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: format1-server-extra
    applyset.kubernetes.io/contains-group-kinds: ConfigMap,Deployment.apps,Role.rbac.authorization.k8s.io,Secret,ServiceAccount
    applyset.kubernetes.io/tooling: kapply/v0.0.0-dev
  creationTimestamp: "2026-12-25T17:21:20Z"
  labels:
    applyset.kubernetes.io/id: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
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
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:21Z"
  name: shop
  namespace: format1-server
  resourceVersion: "226"
  uid: 9be3d7fe-e7fa-4a16-b66d-315a6d6e909b
