# The Go module. pytest runs its tests, from tests/go.

GO ?= go

.PHONY: lint-go
lint: lint-go

# Every Go module in the tree. They find the header through pkg-config.
lint-go:
	$(MAKE) --no-print-directory install-c PREFIX=$(STAGE) DESTDIR=
	@set -e; for module in $$(find . -name go.mod -not -path './target/*' -not -path './dist/*'); do \
		echo "gofmt and go vet in $${module%/*}"; \
		(cd "$${module%/*}" && test -z "$$(gofmt -l . | tee /dev/stderr)" && \
			PKG_CONFIG_PATH=$(STAGE)/lib/pkgconfig $(GO) vet ./...); \
	done
