# Entry points. Each part of the product adds its own steps from a file in mk/.

PREFIX ?= /usr/local
PROFILE ?= release
# `portable` builds every package on the pure-Rust engine.
ENGINE ?= aws-lc
CARGO ?= cargo
PYTHON ?= python3
DIST ?= $(CURDIR)/dist

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export CARGO_TARGET_DIR ?= $(CURDIR)/target
TARGET := $(abspath $(CARGO_TARGET_DIR))
OUT := $(TARGET)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
ifeq ($(ENGINE),portable)
ENGINE_FLAGS := --no-default-features
FLAVOUR := $(PROFILE)-portable
else ifeq ($(ENGINE),aws-lc)
FLAVOUR := $(PROFILE)
else
$(error ENGINE is aws-lc or portable, and not "$(ENGINE)")
endif
CARGO_BUILD := $(CARGO) build --locked --profile $(PROFILE) $(ENGINE_FLAGS)

# An installation inside the build folder, for the demo, the tests and the benchmarks.
STAGE := $(TARGET)/stage-$(FLAVOUR)
VENV := $(TARGET)/venv
export PQHYBRID_STAGE := $(STAGE)
export PQHYBRID_PEERS ?= $(TARGET)/peers
export PQHYBRID_VECTORS ?= $(abspath ../shared/vectors)
PYTEST := $(VENV)/bin/python -m pytest

.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: build install stage venv test test-slow lint bench peers clean

build:

stage:
	$(MAKE) --no-print-directory install PREFIX=$(STAGE) DESTDIR=

venv: $(VENV)/.ready

$(VENV)/.ready: tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	touch $@

peers:
	tests/peers/install.sh $(PQHYBRID_PEERS)

clean:
	rm -rf $(TARGET) dist

include $(sort $(wildcard mk/*.mk))

# Last, so that every part has been built by the time they run.
test: stage venv
	$(PYTEST) -m "not slow"

test-slow: stage venv
	$(PYTEST) -m slow
