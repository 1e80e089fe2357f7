# The Python package.

PYTHON_STAGE := $(STAGE)/lib/python

.PHONY: build-python python-package stage-python lint-python
build: build-python
stage: stage-python
lint: lint-python

build-python:
	$(CARGO_BUILD) -p pqhybrid-python

# The package as a plain folder, for PYTHONPATH. Unlike maturin, this reuses the workspace's build.
python-package: build-python
	@install -d $(PYTHON_STAGE)/pqhybrid
	@install -C -m 644 $(wildcard python/pqhybrid/*.py python/pqhybrid/*.pyi) \
		python/pqhybrid/py.typed $(PYTHON_STAGE)/pqhybrid
	@install -C -m 644 $(OUT)/lib_native.so $(PYTHON_STAGE)/pqhybrid/_native.abi3.so

# The venv imports from the stage that PQHYBRID_STAGE names, or else from the last one made.
stage-python: python-package venv
	echo 'import os, sys; sys.path.append(os.environ.get("PQHYBRID_STAGE", "$(STAGE)") + "/lib/python")' \
		> "$$($(VENV)/bin/python -c 'import site; print(site.getsitepackages()[0])')/pqhybrid-stage.pth"

lint-python: venv
	$(VENV)/bin/mypy --strict --python-version 3.10 python/pqhybrid
