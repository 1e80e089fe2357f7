"""The demo, whose last part is the migration test: the same C, Python and Go services go from
classical, through hybrid and a rewrap, to post-quantum only, and each reads what each wrote."""

import shutil
import sys

import native
import pytest
import support

DEMO = support.ROOT / "examples" / "demo"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    for name in ("keys", "service"):
        native.compile_c(folder / f"{name}-c", DEMO / "c" / f"{name}.c")
        native.go(
            "build", "-buildvcs=false", "-o", folder / f"{name}-go", f"./{name}", cwd=DEMO / "go"
        )
    return folder


def test_the_demo_and_its_migration(built):
    output = support.run(sys.executable, DEMO / "run.py", built).stdout
    assert output.count("both hold the secret") == 12
    assert "public key 1216, ciphertext 1120" in output
    _, classical, hybrid, rewrap, strict = output.split("Step ")
    assert "old signatures: ECDSA-P256-SHA256" in classical
    assert "old signatures: ECDSA-P256-SHA256" in hybrid
    assert "new signatures: MLDSA65-Ed25519-SHA512" in hybrid
    assert "open each other's old data" in hybrid
    assert "open each other's rewrapped data" in rewrap
    assert "open each other's rewrapped data" in strict
    assert "refuse an old signature" in strict


@pytest.mark.parametrize(
    ("program", "fault"),
    [
        ("keys-go", '[ "$1" = decapsulate ] && exec echo another secret'),
        ("keys-c", '[ "$1" = verify ] && exit 0'),
        ("service-go", '[ "$1" = rewrap ] && exec cat "$2"'),
    ],
    ids=["wrong secret", "accepts a forgery", "does not rewrap"],
)
def test_the_demo_fails_on_a_mismatch(built, tmp_path, program, fault):
    faulty = shutil.copytree(built, tmp_path / "faulty")
    (faulty / program).write_text(f'#!/bin/sh\n{fault}\nexec "{built / program}" "$@"\n')
    done = support.run(sys.executable, DEMO / "run.py", faulty, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("MISMATCH")
