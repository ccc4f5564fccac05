apiVersion: v1
data:
  goes: b
  stays: <a href="é">
kind: ConfigMap
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ConfigMap","namespace":"format1-client","name":"settings"},"mode":"client","manager":"kapply"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","data":{"goes":"b","stays":"\u003ca href=\"é\"\u003e"},"kind":"ConfigMap","metadata":{"name":"settings","namespace":"format1-client"}}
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
        f:goes: {}
        f:stays: {}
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
  name: settings
  namespace: format1-client
  resourceVersion: "203"
  uid: 06bcbb1e-cc19-4951-a622-4609e58d0e22
