# The benchmarks. `make bench SUITES="abe provider"` runs only some of bench/suites.

.PHONY: lint-bench
lint: lint-bench

bench: stage venv peers
	$(VENV)/bin/python bench/run.py $(SUITES)

lint-bench: venv
	MYPYPATH=bench:python $(VENV)/bin/mypy --strict --explicit-package-bases bench
