apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    kapply/state: '{"v":1,"id":{"group":"apps","kind":"Deployment","namespace":"format1-client","name":"web"},"mode":"client","manager":"kapply"}'
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"team":"shop"},"name":"web","namespace":"format1-client"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"env":[{"name":"STAYS","value":"a"},{"name":"GOES","value":"b"}],"image":"web:1","name":"web","resources":{"requests":{"cpu":0.5}}}]}}}}
    team: shop
  creationTimestamp: "2026-12-25T17:21:14Z"
  generation: 1
  labels:
    applyset.kubernetes.io/part-of: applyset-e-8S1sPFstxUud4jcfANGBbUnk_45PrLvxxMSuOzjMs-v1
    kapply/managed: "true"
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:kapply/state: {}
          f:kubectl.kubernetes.io/last-applied-configuration: {}
          f:team: {}
        f:labels:
          .: {}
          f:applyset.kubernetes.io/part-of: {}
          f:kapply/managed: {}
      f:spec:
        f:progressDeadlineSeconds: {}
        f:replicas: {}
        f:revisionHistoryLimit: {}
        f:selector: {}
        f:strategy:
          f:rollingUpdate:
            .: {}
            f:maxSurge: {}
            f:maxUnavailable: {}
          f:type: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"web"}:
                .: {}
                f:env:
                  .: {}
                  k:{"name":"GOES"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"STAYS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources:
                  .: {}
                  f:requests:
                    .: {}
                    f:cpu: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kapply
    operation: Update
    time: "2026-12-25T17:21:14Z"
  name: web
  namespace: format1-client
  resourceVersion: "204"
  uid: 36b878b6-58cd-44d6-971a-4786ff62c901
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
