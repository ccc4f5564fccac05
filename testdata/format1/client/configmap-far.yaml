apiVersion: v1
data:
  k: v
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-client-extra","name":"far"},"mode":"client","manager":"kapply"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","data":{"k":"v"},"kind":"ConfigMap","metadata":{"name":"far","namespace":"format1-client-extra"}}
  creationTimestamp: "2026-12-25T17:21:14Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:k: {}
      f:metadata:
        f:annotations:
          .: {}
          f:kapply/state: {}
          f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:labels:
          .: {}
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:14Z"
  name: far
  namespace: format1-client-extra
  resourceVersion: "207"
  uid: 5b86fd9b-c6c7-40c6-9331-07079284f207
