apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ServiceAccount","namespace":"format1-server","name":"old"},"mode":"server","manager":"kapply","digest":"sha256:68eae5c162b561b25737ee09e4100d7d83e5384aa042244186907f5cf6f66f33"}'
  creationTimestamp: "2026-12-25T17:21:20Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:kapply/state: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Apply
    time: "2026-12-25T17:21:20Z"
  name: old
  namespace: format1-server
  resourceVersion: "222"
  uid: 6adc4c76-2738-4c30-a305-e8cde1b802b1
