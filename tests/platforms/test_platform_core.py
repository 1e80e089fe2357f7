"""The core's own tests, with the public vectors, as a release build on each platform."""

import re

from support import VECTORS, missing

from tools.dist.layout import parts

# Each must name a test that ran: a filter that matched nothing would pass in silence.
REQUIRED = [
    "tests::kem_vectors::",
    "tests::signature_vectors::",
    "tests::file_vectors::",
    "hpke::tests::vectors_pass",
    "abe::tests::fixtures::",
    "engine::differential::",
    "tests::stack::",
    "sys::stack::",
]
# These take minutes on an emulated processor.
TOO_SLOW_TO_EMULATE = []


def test_core(release):
    if not VECTORS.exists():
        missing("the public vectors (PQHYBRID_VECTORS)")
    skipped = ["slow_", *(TOO_SLOW_TO_EMULATE if release.runner.emulates_processor else [])]
    output = release.run(
        parts(release.target) / release.target.program("core-tests"),
        "--include-ignored",
        *(f"--skip={name}" for name in skipped),
        env={"PQHYBRID_VECTORS": VECTORS},
    ).stdout
    passed = re.findall(r"^test (\S+) \.\.\. ok$", output, re.MULTILINE)
    print(f"{len(passed)} passed")
    assert [part for part in REQUIRED if not any(part in name for name in passed)] == []
