apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {team: shop}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: web:1
        resources: {requests: {cpu: 0.5}}
        env:
        - {name: STAYS, value: a}
        - {name: GOES, value: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  stays: <a href="é">
  goes: b
---
apiVersion: v1
kind: Secret
metadata: {name: token}
stringData:
  stays: a
  goes: b
