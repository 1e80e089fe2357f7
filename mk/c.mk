# The C library: one sealed object, from which both libraries are made.

NM ?= nm
OBJCOPY ?= objcopy
C_LIBRARIES := -lpthread -ldl -lm
# `make dist` sets these, and the tools above, to seal and link for another Linux.
C_UNWINDER :=
C_RENAMES :=

C_OUT := $(OUT)/c
C_ARCHIVE := $(OUT)/libpqhybrid_ffi.a
C_SONAME := libpqhybrid.so.1
C_EXPORTS = $(shell sed -n 's/^ *\(pqh_[a-z0-9_]*\);$$/\1/p' ffi/pqhybrid.map)
C_ROOT = $(DESTDIR)$(PREFIX)
# pkg-config wants an absolute path, with a backslash before each space.
C_FILL = awk '{ if (sub(/@PREFIX@/, "")) $$0 = $$0 ENVIRON["C_PREFIX"]; sub(/@VERSION@/, "$(VERSION)"); \
	sub(/@LIBRARIES@/, "$(C_LIBRARIES)"); print }'
C_PREFIX = $$(realpath -ms "$(PREFIX)/" | sed 's/[ \#]/\\&/g')
# A file appears only when it is whole, so that a killed make leaves no unsealed object behind.
C_DRAFT = $@.$$$$
C_PUBLISH = mv -f $(C_DRAFT) $@
GENERATE = $(CARGO) run --quiet --locked --manifest-path ffi/header/Cargo.toml

.PHONY: build-c install-c header lint-c ask-cargo
build: build-c
install: install-c
lint: lint-c

build-c: $(C_OUT)/libpqhybrid.a $(C_OUT)/$(C_SONAME)

# By content, not by time: after a change of engine, cargo can put an older archive back.
$(C_OUT)/archive.sum: ask-cargo
	$(CARGO_BUILD) -p pqhybrid-ffi
	@mkdir -p $(@D)
	@sum=$$(cksum < $(C_ARCHIVE)) && { echo "$$sum" | cmp -s - $@ || echo "$$sum" > $@; }

# Every symbol but pqh_* becomes local, so that our Rust runtime, AWS-LC and blst cannot collide
# with another copy in the program. Section groups must be dissolved, or the final link could
# discard ours for a neighbour's and a panic would crash; -d does the like for common symbols.
# Imports that only discarded code used are stripped: ld leaves the weak ones behind as strong,
# and a neighbour's weak reference to a function that this libc lacks would then fail to link.
$(C_OUT)/pqhybrid.o: $(C_OUT)/archive.sum ffi/pqhybrid.map mk/c.mk
	@echo "sealing $@"
	@$(LD) -r -d --force-group-allocation --gc-sections --strip-debug -z noexecstack \
		$(addprefix -u ,$(C_EXPORTS)) $(C_ARCHIVE) -o $(C_DRAFT) && \
		$(OBJCOPY) --strip-debug -R .llvmbc -R .llvmcmd $(addprefix --redefine-sym ,$(C_RENAMES)) $(C_DRAFT) && \
		imports=$$($(NM) -Pu $(C_DRAFT)) && \
		$(OBJCOPY) -w --keep-global-symbol='pqh_*' \
			$$(echo "$$imports" | sed 's/ .*//; s/^/--strip-unneeded-symbol=/') $(C_DRAFT) && \
		$(C_PUBLISH)

$(C_OUT)/libpqhybrid.a: $(C_OUT)/pqhybrid.o
	$(AR) rcsD $(C_DRAFT) $< && $(C_PUBLISH)

# nodelete: threads keep destructors that point into the library, so dlclose must not unmap it.
$(C_OUT)/$(C_SONAME): $(C_OUT)/pqhybrid.o
	$(CC) -shared $(LDFLAGS) -o $(C_DRAFT) $< -Wl,-soname,$(C_SONAME),--version-script,ffi/pqhybrid.map \
		-Wl,--gc-sections,--as-needed,-z,defs,-z,nodelete,-z,relro,-z,now $(C_UNWINDER) $(C_LIBRARIES) && \
		$(C_PUBLISH)

install-c: build-c
	install -d "$(C_ROOT)/include" "$(C_ROOT)/lib/pkgconfig" "$(C_ROOT)/lib/cmake/pqhybrid"
	install -C -m 644 include/pqhybrid.h "$(C_ROOT)/include"
	install -C -m 644 $(C_OUT)/libpqhybrid.a $(C_OUT)/$(C_SONAME) "$(C_ROOT)/lib"
	ln -sf $(C_SONAME) "$(C_ROOT)/lib/libpqhybrid.so"
	@set -e; export C_PREFIX="$(C_PREFIX)"; \
	for file in pkgconfig/pqhybrid.pc pkgconfig/pqhybrid-static.pc \
		cmake/pqhybrid/pqhybrid-config.cmake cmake/pqhybrid/pqhybrid-config-version.cmake; do \
		$(C_FILL) "ffi/package/$${file##*/}.in" > "$(C_ROOT)/lib/$$file"; \
		chmod 644 "$(C_ROOT)/lib/$$file"; \
	done

# include/pqhybrid.h, ffi/pqhybrid.map and go/directives.go, from the exports.
header:
	$(GENERATE)

lint-c:
	$(CARGO) fmt --check --manifest-path ffi/header/Cargo.toml
	$(GENERATE) -- --check
