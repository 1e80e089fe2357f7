# The tests of a release, on every platform that can run here. TARGETS narrows them, as for `dist`.
# They compare it with the staged installation, and reuse the tests that drive that.

.PHONY: test-platforms
test-platforms: dist dist-tests stage venv
	tests/platforms/install.sh $(TARGET)/platforms
	TARGETS="$(TARGETS)" DIST="$(DIST)" $(PYTEST) tests/platforms tests/dist
