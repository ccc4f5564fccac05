# The release of Kubernetes that the tests, the demo and the benchmark run.
KUBE_VERSION ?= 1.34.3
export KUBE_VERSION
export CGO_ENABLED = 0

GOLANGCI_LINT_VERSION = 2.12.2

.PHONY: build test lint demo clean

build:
	go build -o bin/kapply ./cmd/kapply

# -count=1, because Go's test cache does not know which cluster a result came from.
test:
	go test -count=1 -timeout=14m -parallel=4 ./...

lint: bin/golangci-lint
	@unformatted=$$(gofmt -l cmd internal pkg); test -z "$$unformatted" || { echo "not gofmt-ed: $$unformatted"; exit 1; }
	go vet ./...
	bin/golangci-lint run

demo: build
	PATH="$(CURDIR)/bin:$$PATH" go run ./internal/tools/withcluster bash testdata/demo/demo.sh

clean:
	rm -rf bin dist

bin/golangci-lint:
	.ci/install-tool golangci-lint $(GOLANGCI_LINT_VERSION) github.com/golangci/golangci-lint/v2/cmd/golangci-lint
