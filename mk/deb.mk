# The Debian package for this machine. tools/dist/debs.py defines it, for `make dist` too.

DEB_TREE := $(OUT)/deb

.PHONY: deb
deb:
	rm -rf $(DEB_TREE)
	$(MAKE) --no-print-directory install-c install-provider install-cli PREFIX=/usr DESTDIR=$(DEB_TREE)
	DIST="$(DIST)" $(PYTHON) -m tools.dist.debs $(DEB_TREE)/usr
