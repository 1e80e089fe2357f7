# The jar for this machine. tools/dist/jar.py defines it, for `make dist` too.
# It is no part of `make build`, which needs no JDK.

.PHONY: jar lint-jvm
lint: lint-jvm

jar:
	$(CARGO_BUILD) -p pqhybrid-kotlin
	DIST="$(DIST)" $(PYTHON) -m tools.dist.jar $(OUT)/libpqhybrid_jvm.so

lint-jvm:
	$(CARGO) fmt --check --manifest-path bindings/kotlin/bindgen/Cargo.toml
