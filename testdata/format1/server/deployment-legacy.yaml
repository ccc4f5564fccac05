apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"apps","kind":"Deployment","namespace":"format1-server","name":"legacy"},"mode":"server","manager":"kapply","ignore":["spec.replicas"],"digest":"sha256:016f8b2c41f67944379d9b762150f3ff496e9205b469ab1e19d0ad68d91c823a"}'
  creationTimestamp: "2026-12-25T17:21:21Z"
  generation: 2
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    from: kubectl
    kapply/managed: "true"
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:minReadySeconds: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"legacy"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: kapply
    operation: Apply
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:from: {}
      f:spec:
        f:replicas: {}
    manager: before-kapply
    operation: Update
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:kapply/state: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:21Z"
  name: legacy
  namespace: format1-server
  resourceVersion: "228"
  uid: c55f0eb9-0c25-416a-9ede-ff610403677c
spec:
  minReadySeconds: 5
  progressDeadlineSeconds: 600
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: legacy
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: legacy
    spec:
      containers:
      - image: legacy:1
        imagePullPolicy: IfNotPresent
        name: legacy
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
