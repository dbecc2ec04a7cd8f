GO ?= go
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -X main.version=$(VERSION)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
BUF ?= buf
RUNS ?= 5
PEER_RUNS ?= $(RUNS)

.PHONY: build install demo test test-race test-browser lint bench dist

build:
	$(GO) build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

install:
	$(GO) install -ldflags '$(LDFLAGS)' ./cmd/...

# The new revision breaks the old one on purpose, so diff must exit with 1.
demo: build
	@mkdir -p out
	bin/protodiff diff fixtures/shop/old fixtures/shop/new; test $$? -eq 1
	bin/protodiff openapi fixtures/shop/new -o out/openapi.yaml
	bin/protodiff jsonschema fixtures/shop/new -o out/schema.json
	bin/protodiff docs fixtures/shop/new --since fixtures/shop/old -o out/api.html
	@echo "Wrote out/openapi.yaml, out/schema.json and out/api.html."

test:
	$(GO) test ./...

# Needs a C compiler.
test-race:
	$(GO) test -race ./load/... ./diff/... ./internal/site/... ./cmd/...

# Needs Chromium or Chrome on the PATH.
test-browser:
	$(GO) test -tags browser -run Browser ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet -tags browser ./...
	$(GO) run $(GOLANGCI_LINT) run --build-tags browser ./...

# Compares OLD with NEW, in turns with buf. OURS and PEER replace the two commands.
OURS ?= bin/protodiff diff '$(OLD)' '$(NEW)'
PEER ?= $(BUF) breaking '$(NEW)' --against '$(OLD)' --timeout 0
bench: build
	@test -n "$(OLD)" -a -n "$(NEW)" -o "$(origin OURS)" != file || { echo "usage: make bench OLD=DIR NEW=DIR [RUNS=5] [PEER_RUNS=5] [BUF=buf]"; exit 2; }
	$(GO) build -o bin/bench ./internal/bench
	bin/bench -runs $(RUNS) -peer-runs $(PEER_RUNS) $(OURS) -- $(PEER)

dist:
	$(GO) run ./internal/dist -version '$(VERSION)' -o dist $(PLATFORMS)
