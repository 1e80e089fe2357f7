# The Python package.

PYTHON_STAGE := $(STAGE)/lib/python

.PHONY: build-python python-package stage-python wheel lint-python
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

# Zig links against glibc 2.17, whatever the host has.
wheel: venv
	rm -f $(DIST)/pqhybrid-*.whl $(DIST)/pqhybrid-*.tar.gz
	PATH="$(VENV)/bin:$$PATH" maturin build --locked --release --zig --compatibility manylinux2014 $(ENGINE_FLAGS) \
		--target-dir $(TARGET)/python-packages --out $(DIST)
	$(VENV)/bin/auditwheel show $(DIST)/pqhybrid-*.whl | grep manylinux_2_17
	$(VENV)/bin/maturin sdist --out $(DIST)

lint-python: venv
	$(VENV)/bin/mypy --strict --python-version 3.10 python/pqhybrid
