"""Runs the Go tests that have the current CIRCL as their peer."""

from pathlib import Path

import native


def test_keys_and_ciphertexts_cross_with_circl():
    native.go("test", "-count=1", cwd=Path(__file__).parent / "circl")
