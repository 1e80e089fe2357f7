# The Rust workspace, and the linters that cover the whole tree.

.PHONY: test-rust lint-rust lint-scripts
test: test-rust
lint: lint-rust lint-scripts

# The tests that read the public vectors are marked `ignore`, so that they show as skipped without
# them. CI runs them regardless. Those named `slow_` are for `make test-slow`.
RUST_TESTS := $(if $(or $(CI),$(wildcard $(PQHYBRID_VECTORS))),-- --include-ignored --skip slow_)

# A workspace build unifies features, so the portable engine needs a run of its own.
test-rust:
	PQHYBRID_EXPECT_ENGINE=aws-lc $(CARGO) test --locked --workspace $(addprefix --exclude pqhybrid-,python bench fuzz) $(RUST_TESTS)
	PQHYBRID_EXPECT_ENGINE=portable $(CARGO) test --locked -p pqhybrid --no-default-features $(RUST_TESTS)

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked -p pqhybrid --no-default-features --all-targets -- -D warnings

lint-scripts: venv
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
