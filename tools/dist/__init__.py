"""Builds a release for every platform. `make dist` runs it."""
