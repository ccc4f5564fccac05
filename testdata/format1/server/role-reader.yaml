apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"rbac.authorization.k8s.io","kind":"Role","namespace":"format1-server","name":"reader"},"mode":"server","manager":"kapply","keep":["rules[0].resourceNames"],"digest":"sha256:b269b938f550c8af04c1fb1f199723295bf5d1cca48173b0d5a554dadc2cbc12"}'
  creationTimestamp: "2026-12-25T17:21:21Z"
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:rules: {}
    manager: kapply
    operation: Apply
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:kapply/state: {}
        f:labels:
          .: {}
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:21Z"
  name: reader
  namespace: format1-server
  resourceVersion: "227"
  uid: 37591df1-a6ac-466d-a672-0f314853efe5
rules:
- apiGroups:
  - ""
  resourceNames:
  - settings
  resources:
  - configmaps
  verbs:
  - get
