apiVersion: v1
data:
  k: v
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-server-extra","name":"far"},"mode":"server","manager":"kapply","digest":"sha256:034603a8963a86e0778fa73ad039e735e523cf72b8d2d8e2deb52ffc79fdab83"}'
  creationTimestamp: "2026-12-25T17:21:20Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:k: {}
      f:metadata:
        f:annotations:
          f:kapply/state: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Apply
    time: "2026-12-25T17:21:20Z"
  name: far
  namespace: format1-server-extra
  resourceVersion: "223"
  uid: 70ac090a-965a-4b20-a442-1ebaa53f2042
