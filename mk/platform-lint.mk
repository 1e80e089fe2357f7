# Lints the code for Windows and macOS, which no build on this machine would otherwise compile.

.PHONY: lint-platforms
lint: lint-platforms

LINT_TARGETS := x86_64-pc-windows-gnu aarch64-apple-darwin
LINT_PACKAGES := pqhybrid $(addprefix pqhybrid-,ffi python cli kotlin)
LINT_DIR ?= $(TARGET)/lint-platforms

# Nothing is linked, so no C is compiled and no cross compiler is needed. These settings stand in
# for the build scripts of AWS-LC, which picks its bindings by target, and of blst.
AWS_LC_LINKS = aws_lc_$(shell sed -n '/^name = "aws-lc-sys"/{n;s/[^0-9.]//g;s/\./_/gp}' Cargo.lock)
without_c = --target $1 \
	--config 'target.$1.$(AWS_LC_LINKS).rustc-cfg=["$(subst -,_,$1)"]' \
	--config 'target.$1.$(AWS_LC_LINKS).include=""' \
	--config 'target.$1.blst.rustc-cfg=["feature=\"std\""]'

lint-platforms:
	for target in $(LINT_TARGETS); do \
		test -d "$$(rustc --print target-libdir --target $$target)" || rustup target add $$target || exit; \
	done
	TARGET_CC=true TARGET_AR=true $(CARGO) clippy --locked --target-dir $(LINT_DIR) \
		--config 'profile.dev.package."*".opt-level=0' --config profile.dev.incremental=false \
		$(foreach target,$(LINT_TARGETS),$(call without_c,$(target))) \
		$(addprefix -p ,$(LINT_PACKAGES)) --keep-going -- -D warnings
