# The Debian package: library, header, provider and command.
# It has no script and nothing under /etc, so installing it changes no OpenSSL configuration.

DEB_MAINTAINER ?= The pqhybrid project
DEB_WORK := $(OUT)/deb
DEB_ROOT := $(DEB_WORK)/debian/pqhybrid
DEB_DOC := $(DEB_ROOT)/usr/share/doc/pqhybrid
DEB_BINARIES := $(addprefix $(DEB_ROOT)/usr/,bin/pqhybrid lib/libpqhybrid.so.1 lib/ossl-modules/pqhybrid.so)

.PHONY: deb
deb:
	rm -rf $(DEB_WORK)
	$(MAKE) --no-print-directory install-c install-provider install-cli PREFIX=/usr DESTDIR=$(DEB_ROOT)
	strip --strip-unneeded $(DEB_BINARIES)
	gzip -9n $(DEB_ROOT)/usr/share/man/man1/*.1
	mv $(DEB_ROOT)/usr/share/zsh/site-functions $(DEB_ROOT)/usr/share/zsh/vendor-completions
	install -D -m 644 -t $(DEB_DOC) README.md LICENSE-APACHE LICENSE-MIT THIRD-PARTY-NOTICES.md
	install -D -m 644 -t $(DEB_DOC)/docs docs/*.md docs/*.svg
	printf '%s\n' 'pqhybrid is offered under LICENSE-MIT or LICENSE-APACHE, at your choice.' \
		'THIRD-PARTY-NOTICES.md covers the code of others that it contains.' > $(DEB_DOC)/copyright
	mkdir $(DEB_ROOT)/DEBIAN
	echo 'activate-noawait ldconfig' > $(DEB_ROOT)/DEBIAN/triggers
	echo 'libpqhybrid 1 pqhybrid (>= $(VERSION))' > $(DEB_ROOT)/DEBIAN/shlibs
	cd $(DEB_ROOT) && find usr -type f | sort | xargs md5sum > DEBIAN/md5sums
	set -e; cd $(DEB_WORK); touch debian/control; \
	depends=$$(dpkg-shlibdeps -O $(DEB_BINARIES)); \
	printf '%s\n' \
		'Package: pqhybrid' \
		'Version: $(VERSION)' \
		"Architecture: $$(dpkg --print-architecture)" \
		'Maintainer: $(DEB_MAINTAINER)' \
		"Installed-Size: $$(du -sk $(DEB_ROOT)/usr | cut -f1)" \
		"Depends: $${depends#shlibs:Depends=}" \
		'Recommends: openssl (>= 3.0)' \
		'Section: libs' \
		'Priority: optional' \
		'Description: hybrid post-quantum cryptography' \
		' The C library with its header, an OpenSSL provider and the pqhybrid command.' \
		' The provider stays off until a configuration names it: see pqhybrid-tls(1).' \
		> $(DEB_ROOT)/DEBIAN/control
	chmod -R u=rwX,go=rX,a-s $(DEB_ROOT)
	mkdir -p "$(DIST)"
	dpkg-deb --root-owner-group --build $(DEB_ROOT) "$(DIST)"
