# The Rust workspace, and the linters that cover the whole tree.

.PHONY: test-rust lint-rust lint-scripts
test: test-rust
lint: lint-rust lint-scripts

# A workspace build unifies features, so the portable engine needs a run of its own.
test-rust:
	PQHYBRID_EXPECT_ENGINE=aws-lc $(CARGO) test --locked --workspace $(addprefix --exclude pqhybrid-,python kotlin bench fuzz)
	PQHYBRID_EXPECT_ENGINE=portable $(CARGO) test --locked -p pqhybrid --no-default-features

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked -p pqhybrid --no-default-features --all-targets -- -D warnings

lint-scripts: venv
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
