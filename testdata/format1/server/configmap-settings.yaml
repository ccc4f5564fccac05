apiVersion: v1
data:
  goes: b
  stays: <a href="é">
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-server","name":"settings"},"mode":"server","manager":"kapply","digest":"sha256:1f2546d0a84befaa0e20975b9ffe54fb988c10b5c69cfd4c3d2f5364ece3466d"}'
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
  name: settings
  namespace: format1-server
  resourceVersion: "218"
  uid: 5cf4c815-7ac2-45da-b366-3827993a2564
