apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"apps","kind":"Deployment","namespace":"format1-client","name":"legacy"},"mode":"client","manager":"kapply","ignore":["spec.replicas"]}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"legacy","namespace":"format1-client"},"spec":{"minReadySeconds":5,"selector":{"matchLabels":{"app":"legacy"}},"template":{"metadata":{"labels":{"app":"legacy"}},"spec":{"containers":[{"image":"legacy:1","name":"legacy"}]}}}}
  creationTimestamp: "2026-12-25T17:21:14Z"
  generation: 2
  labels:
    applyset.kubernetes.io/part-of: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
    from: kubectl
    kapply/managed: "true"
  managedFields:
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
          f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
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
    operation: Update
    time: "2026-12-25T17:21:15Z"
  name: legacy
  namespace: format1-client
  resourceVersion: "212"
  uid: 0ba255dd-87fc-4718-bebb-b659ae6ac6fd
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
