apiVersion: v1
data:
  goes: b
  stays: a
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-client","name":"pipeline"},"mode":"client","manager":"pipeline"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","data":{"goes":"b","stays":"a"},"kind":"ConfigMap","metadata":{"name":"pipeline","namespace":"format1-client"}}
  creationTimestamp: "2026-12-25T17:21:13Z"
  labels:
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:goes: {}
        f:stays: {}
      f:metadata:
        f:annotations:
          .: {}
          f:kapply/state: {}
          f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:labels:
          .: {}
          f:kapply/managed: {}
    manager: pipeline
    operation: Update
    time: "2026-12-25T17:21:13Z"
  name: pipeline
  namespace: format1-client
  resourceVersion: "200"
  uid: 99f684ab-c834-4183-9b46-fab76c8f9b50
