apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"rbac.authorization.k8s.io","kind":"Role","namespace":"format1-client","name":"reader"},"mode":"client","manager":"kapply","keep":["rules[0].resourceNames"]}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"reader","namespace":"format1-client"},"rules":[{"apiGroups":[""],"resources":["configmaps"],"verbs":["get"]}]}
  creationTimestamp: "2026-12-25T17:21:14Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:kapply/state: {}
          f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:labels:
          .: {}
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
      f:rules: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:15Z"
  name: reader
  namespace: format1-client
  resourceVersion: "211"
  uid: a5cc0408-87f0-458c-8570-c2eb303dcc4c
rules:
- apiGroups:
  - ""
  resourceNames:
  - settings
  resources:
  - configmaps
  verbs:
  - get
