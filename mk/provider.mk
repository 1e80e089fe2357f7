# The OpenSSL provider.

MODULES_DIR := $(DESTDIR)$(PREFIX)/lib/ossl-modules

.PHONY: build-provider install-provider
build: build-provider
install: install-provider

build-provider:
	$(CARGO_BUILD) -p pqhybrid-openssl

# Renamed into place: a server that starts meanwhile finds the old module or the new, never half.
install-provider: build-provider
	install -D -m 644 $(OUT)/libpqhybrid_provider.so "$(MODULES_DIR)/pqhybrid.so.new"
	mv -f "$(MODULES_DIR)/pqhybrid.so.new" "$(MODULES_DIR)/pqhybrid.so"
