# What every package carries besides our code.

.PHONY: notices lint-tools
lint: lint-tools

notices:
	$(PYTHON) -B -m tools.notices > THIRD-PARTY-NOTICES.md

lint-tools: venv
	MYPYPATH=python $(VENV)/bin/mypy --strict tools
