# The command, with the manual pages and completions that it generates.

CLI_SHARE := $(OUT)/cli-share
CLI_ROOT = $(DESTDIR)$(PREFIX)

.PHONY: build-cli install-cli
build: build-cli
install: install-cli

build-cli:
	$(CARGO_BUILD) -p pqhybrid-cli

install-cli: build-cli
	rm -rf $(CLI_SHARE)
	mkdir -p $(CLI_SHARE)
	$(OUT)/pqhybrid manual $(CLI_SHARE)
	for shell in bash zsh fish; do $(OUT)/pqhybrid completions $$shell > $(CLI_SHARE)/$$shell || exit; done
	install -C -D -m 755 $(OUT)/pqhybrid "$(CLI_ROOT)/bin/pqhybrid"
	install -C -D -m 644 -t "$(CLI_ROOT)/share/man/man1" $(CLI_SHARE)/*.1
	install -C -D -m 644 $(CLI_SHARE)/bash "$(CLI_ROOT)/share/bash-completion/completions/pqhybrid"
	install -C -D -m 644 $(CLI_SHARE)/zsh "$(CLI_ROOT)/share/zsh/site-functions/_pqhybrid"
	install -C -D -m 644 $(CLI_SHARE)/fish "$(CLI_ROOT)/share/fish/vendor_completions.d/pqhybrid.fish"
