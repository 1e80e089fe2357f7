"""Licences, and the files that are generated and committed."""

import sys

import support
from support import PEERS, ROOT


def test_every_dependency_has_an_allowed_licence():
    deny = PEERS / "cargo-deny/bin/cargo-deny"
    if not deny.exists():
        support.missing("cargo-deny (make peers)")
    support.run(deny, "--locked", "--workspace", "check", "licenses", cwd=ROOT)


def test_the_notices_are_current():
    generated = support.run(sys.executable, "tools/notices.py", cwd=ROOT).stdout
    assert generated == (ROOT / "THIRD-PARTY-NOTICES.md").read_text(), "run `make notices`"


def test_the_manual_lists_the_registry():
    table = support.run(sys.executable, ROOT / "tools/algorithm_table.py").stdout
    assert table in (ROOT / "docs/algorithms.md").read_text(), (
        "paste tools/algorithm_table.py's output"
    )
