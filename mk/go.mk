# The Go module. pytest runs its tests, from tests/go.

GO ?= go
GO_FIND := find . \( -path ./target -o -path ./dist -o -path ./.git \) -prune -o

.PHONY: lint-go
lint: lint-go

# Every Go file and every Go module in the tree. They find the header through pkg-config.
lint-go:
	$(MAKE) --no-print-directory install-c PREFIX=$(STAGE) DESTDIR=
	@unformatted=$$($(GO_FIND) -name '*.go' -exec gofmt -l {} +) && test -z "$$unformatted" || \
		{ echo "Run gofmt on: $$unformatted"; exit 1; }
	@set -e; for module in $$($(GO_FIND) -name go.mod -print); do \
		echo "go vet in $${module%/*}"; \
		PKG_CONFIG_PATH=$(STAGE)/lib/pkgconfig $(GO) -C "$${module%/*}" vet ./...; \
	done
