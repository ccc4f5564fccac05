apiVersion: v1
data:
  goes: Yg==
  stays: YQ==
kind: Secret
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"Secret","namespace":"format1-client","name":"token"},"mode":"client","manager":"kapply"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","data":{"goes":"Yg==","stays":"YQ=="},"kind":"Secret","metadata":{"name":"token","namespace":"format1-client"}}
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
      f:type: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:14Z"
  name: token
  namespace: format1-client
  resourceVersion: "202"
  uid: c6b2dfee-480a-4188-8830-905b4f7c60d3
type: Opaque
