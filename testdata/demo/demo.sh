#!/usr/bin/env bash
# `make demo` runs this against a throwaway control plane.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/deploy"
cp "$(dirname "$0")/app.yaml" "$work/deploy/"
cd "$work"

# widgets N writes a CRD with N fields. A thousand are too many for kubectl apply.
widgets() {
  cat <<YAML
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
YAML
  for ((i = 1; i <= $1; i++)); do
    printf '              field%d: {type: string, description: "%0300d"}\n' "$i" 0
  done
}

# step CODE COMMAND... shows a command, runs it, and requires that exit code.
step() {
  local want=$1 got=0
  shift
  printf '\n$ %s\n' "$*"
  "$@" 2>&1 || got=$?
  ((got == want)) || { echo "demo: exit code $got, expected $want" >&2; exit 1; }
}

widgets 1000 >deploy/crd.yaml
step 1 kubectl apply -f deploy/crd.yaml
step 0 kapply apply -f deploy --wait

printf '\n# A new image, and a new field in the CRD.\n'
widgets 1001 >deploy/crd.yaml
sed -i.old 's/web:1.0/web:1.1/' deploy/app.yaml
step 0 kapply apply -f deploy

step 0 kubectl scale -n shop deployment/web --replicas 7
step 3 kapply apply -f deploy
step 0 kapply apply -f deploy --ignore spec.replicas

printf '\n# An image that crashes. The stand-in kubelet plays the part, and --wait says why.\n'
sed -i.old 's/web:1.1/web:bad/' deploy/app.yaml
step 1 kapply apply -f deploy --ignore spec.replicas --wait --timeout 5s
