apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"apps","kind":"Deployment","namespace":"format1-server","name":"web"},"mode":"server","manager":"kapply","digest":"sha256:aef2a856703aa14ff5568e94e0ce9fc260bbc10a0ce9f1661be600e3580cc8c0"}'
    team: shop
  creationTimestamp: "2026-12-25T17:21:20Z"
  generation: 1
  labels:
    applyset.kubernetes.io/part-of: applyset-7pkhZWGtyak-C6cAYJ_00GQVqKqiKOVgui468mulFPg-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:kapply/state: {}
          f:team: {}
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"web"}:
                .: {}
                f:env:
                  k:{"name":"GOES"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"STAYS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:name: {}
                f:resources:
                  f:requests:
                    f:cpu: {}
    manager: kapply
    operation: Apply
    time: "2026-12-25T17:21:20Z"
  name: web
  namespace: format1-server
  resourceVersion: "220"
  uid: 0c07b0a8-91a8-4f68-96c3-74d069f9de9d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - env:
        - name: STAYS
          value: a
        - name: GOES
          value: b
        image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          requests:
            cpu: 500m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
