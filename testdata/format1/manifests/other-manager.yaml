apiVersion: v1
kind: ConfigMap
metadata: {name: pipeline}
data:
  stays: a
  goes: b
