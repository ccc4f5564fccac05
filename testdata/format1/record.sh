#!/usr/bin/env bash
# Usage: record.sh KAPPLY
# Fills client/ and server/ with what KAPPLY stores in the cluster of
# KUBECONFIG, which has to be a new, throwaway one.
set -euo pipefail
kapply=$(realpath "$1")
: "${KUBECONFIG:?must name a throwaway cluster}"
cd "$(dirname "$0")"

save() {
  local ns=$1 object=$2 folder=$3
  kubectl get -n "$ns" "$object" --show-managed-fields -o yaml >"$folder/${object/\//-}.yaml"
}

record() {
  local mode=$1 server_side=$2 parent=$3
  local ns=format1-$mode
  local flags=(-n "$ns" --server-side="$server_side")

  kubectl create namespace "$ns"
  kubectl create namespace "$ns-extra"
  "$kapply" apply "${flags[@]}" --field-manager pipeline -f manifests/other-manager.yaml
  "$kapply" apply "${flags[@]}" --applyset "$parent" -f manifests/applied.yaml
  sed "s/\${NS}/$ns/" manifests/retiring.yaml |
    "$kapply" apply --server-side="$server_side" --applyset "$parent" --applyset-namespace "$ns" -f -
  kubectl apply -n "$ns" -f manifests/before-adoption.yaml
  "$kapply" adopt "${flags[@]}" --applyset "$parent" -f manifests/adopted.yaml --ignore spec.replicas

  mkdir -p "$mode"
  for object in "$parent" configmap/pipeline deployment/web configmap/settings secret/token \
    serviceaccount/old deployment/legacy role/reader; do
    save "$ns" "$object" "$mode"
  done
  save "$ns-extra" configmap/far "$mode"
}

record client false secret/shop
record server true configmap/shop
