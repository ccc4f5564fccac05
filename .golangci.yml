version: "2"

run:
  timeout: 10m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, errorlint, gochecknoinits, misspell, unconvert, unparam]
  settings:
    # The import directions of docs/architecture.md.
    depguard:
      rules:
        leaves:
          files:
            - "**/pkg/split/*.go"
            - "**/internal/{crdschema,fieldpath,gotype,object,text,work}/*.go"
            - "!$test"
          deny:
            - pkg: github.com/kapply/kapply
              desc: a leaf imports nothing from the project
        above-leaves:
          files: ["**/pkg/diff/*.go", "**/internal/{applyset,kube,merge,ready}/*.go", "!$test"]
          deny:
            - pkg: github.com/kapply/kapply/pkg
              desc: this package imports only leaves
            - pkg: github.com/kapply/kapply/internal/kube
              desc: this package imports only leaves
            - pkg: github.com/kapply/kapply/internal/merge
              desc: this package imports only leaves
        pure:
          files: ["**/pkg/diff/*.go", "**/internal/merge/*.go"]
          deny:
            - pkg: net/http
              desc: the planner and the diff make no request
            - pkg: k8s.io/client-go/rest
              desc: the planner and the diff make no request
        command:
          files: ["**/cmd/kapply/*.go", "**/internal/{cli,input}/*.go", "!$test"]
          deny:
            - pkg: github.com/kapply/kapply/internal/kube
              desc: the command reaches the cluster through pkg/apply
            - pkg: github.com/kapply/kapply/internal/merge
              desc: the command reaches the planner through pkg/apply
        library:
          files: ["**/pkg/**", "**/internal/{kube,merge}/*.go"]
          deny:
            - pkg: github.com/kapply/kapply/internal/cli
              desc: the library does not know the command
            - pkg: github.com/kapply/kapply/internal/input
              desc: the library does not know the command
        real-cluster:
          deny:
            - pkg: k8s.io/client-go/kubernetes/fake
              desc: cluster behaviour is tested on a real kube-apiserver
            - pkg: k8s.io/client-go/dynamic/fake
              desc: cluster behaviour is tested on a real kube-apiserver
