apiVersion: v1
data:
  goes: Yg==
  stays: YQ==
kind: Secret
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"Secret","namespace":"format1-server","name":"token"},"mode":"server","manager":"kapply"}'
  creationTimestamp: "2026-12-25T17:21:20Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:goes: {}
        f:stays: {}
      f:metadata:
        f:annotations:
          f:kapply/state: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Apply
    time: "2026-12-25T17:21:20Z"
  name: token
  namespace: format1-server
  resourceVersion: "219"
  uid: 9523b945-1094-4aad-96c6-a04e55fe2a71
type: Opaque
