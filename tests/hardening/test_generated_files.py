"""Licences, and the files that are generated and committed."""

import shutil
import sys

import support
from support import PEERS, ROOT, TARGET


def test_every_dependency_has_an_allowed_licence():
    deny = PEERS / "cargo-deny/bin/cargo-deny"
    if not deny.exists():
        support.missing("cargo-deny (make peers)")
    support.run(deny, "--locked", "--workspace", "check", "licenses", cwd=ROOT)


def test_the_notices_are_current():
    generated = support.run(sys.executable, "-m", "tools.notices", cwd=ROOT).stdout
    assert generated == (ROOT / "THIRD-PARTY-NOTICES.md").read_text(), "run `make notices`"


def test_the_manual_lists_the_registry():
    table = support.run(sys.executable, ROOT / "tools/algorithm_table.py").stdout
    assert table in (ROOT / "docs/algorithms.md").read_text(), (
        "paste tools/algorithm_table.py's output"
    )


def generate(checkout, *options):
    """Runs what `make header` does, in `checkout`."""
    manifest = f"--manifest-path={ROOT / 'ffi/header/Cargo.toml'}"
    command = ["cargo", "run", "--quiet", "--locked", manifest, "--", *options]
    return support.run(*command, cwd=checkout, env={"CARGO_TARGET_DIR": TARGET}, check=False)


def test_the_files_that_follow_from_the_c_exports_are_current():
    done = generate(ROOT, "--check")
    assert done.returncode == 0, done.stderr


def test_a_new_c_export_reaches_each_of_those_files(tmp_path):
    for folder in ["ffi", "go", "include"]:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("target"))
    with (tmp_path / "ffi/src/keys.rs").open("a") as source:
        source.write('#[export(since = "1.10")] fn pqh_new(data: &[u8]) -> Result<bool> {}')
    (tmp_path / "go/new.go").write_text("C.pqh_new(nil, 0, &result)")
    expected = {
        "include/pqhybrid.h": "pqh_new(const uint8_t *data, size_t data_len, bool *out);",
        "ffi/pqhybrid.map": "PQHYBRID_1.10 {\n  global:\n    pqh_new;\n} PQHYBRID_1.",
        "go/directives.go": "#cgo noescape pqh_new\n#cgo nocallback pqh_new\n",
    }

    stale = generate(tmp_path, "--check")
    assert stale.returncode == 1
    assert stale.stderr.splitlines() == [f"{path} is stale: run `make header`" for path in expected]
    assert generate(tmp_path).returncode == 0
    for path, text in expected.items():
        assert text in (tmp_path / path).read_text()
