# A release for every platform, in dist/. TARGETS="TRIPLE ..." builds only some; see docs/install.md.

DIST_VENV := $(TARGET)/dist/venv
DIST_RUN = DIST="$(DIST)" ENGINE_FLAGS="$(ENGINE_FLAGS)" $(DIST_VENV)/bin/python -B -m tools.dist

.PHONY: dist dist-go dist-tests wheel

$(DIST_VENV)/.ready: tools/dist/requirements.txt
	$(PYTHON) -m venv $(DIST_VENV)
	$(DIST_VENV)/bin/pip install --quiet -r $<
	touch $@

dist: $(DIST_VENV)/.ready
	$(DIST_RUN) all "$(TARGETS)"

dist-go: $(DIST_VENV)/.ready
	$(DIST_RUN) go "$(TARGETS)"

# This machine's wheel, and the source archive.
wheel: $(DIST_VENV)/.ready
	$(DIST_RUN) wheel $$(rustc --print host-tuple)

# The core's test program for each platform, which `make test-platforms` runs.
dist-tests: $(DIST_VENV)/.ready
	$(DIST_RUN) tests "$(TARGETS)"
