# What every package carries besides our code.

.PHONY: notices lint-tools
lint: lint-tools

notices:
	$(PYTHON) tools/notices.py > THIRD-PARTY-NOTICES.md

lint-tools: venv
	MYPYPATH=python $(VENV)/bin/mypy --strict tools
