apiVersion: v1
data:
  goes: b
  stays: a
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-server","name":"pipeline"},"mode":"server","manager":"pipeline","digest":"sha256:0fac1226a07049129509943453a7e2a05e9d3322e86284b3f55ebdf7e1c96a69"}'
  creationTimestamp: "2026-12-25T17:21:19Z"
  labels:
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
          f:kapply/managed: {}
    manager: pipeline
    operation: Apply
    time: "2026-12-25T17:21:19Z"
  name: pipeline
  namespace: format1-server
  resourceVersion: "216"
  uid: 74b5ea53-dd36-4dc9-99b1-a405a4ef3599
