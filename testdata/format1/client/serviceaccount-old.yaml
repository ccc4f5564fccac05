apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"","kind":"ServiceAccount","namespace":"format1-client","name":"old"},"mode":"client","manager":"kapply"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"old","namespace":"format1-client"}}
  creationTimestamp: "2026-12-25T17:21:14Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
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
  name: old
  namespace: format1-client
  resourceVersion: "206"
  uid: f8401f27-0605-441b-9325-4eb0d967e958
