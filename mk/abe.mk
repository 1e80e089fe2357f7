# Attribute-based encryption: the Go code that meets CIRCL.

.PHONY: lint-abe
lint: lint-abe

lint-abe: stage
	test -z "$$(gofmt -l tests/abe bench/abe | tee /dev/stderr)"
	PKG_CONFIG_PATH=$(STAGE)/lib/pkgconfig go vet -C tests/abe/circl ./...
	go vet -C bench/abe/circl ./...
