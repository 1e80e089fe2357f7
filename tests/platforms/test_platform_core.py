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
    "engine::differential::ml_kem",
    "tests::stack::",
    "sys::stack::",
]
# Together these take an emulated processor minutes. The golden files still have every SLH-DSA set.
TOO_SLOW_TO_EMULATE = [
    "nist_slh_dsa_key_generation",
    "slh_dsa_deterministic_signatures",
    "abe::hashes::",
    "abe::tests::properties::",
    "abe::tests::fixtures::ciphertexts_open_for_exactly_the_listed_keys",
    "abe::tests::hostile::a_flipped_bit",
    "abe::tests::hostile::threads_share_keys",
    "keyring::tests::",
    "tests::registry::a_context_is_never_dropped",
]


def test_core(release):
    if not VECTORS.exists():
        missing("the public vectors (PQHYBRID_VECTORS)")
    skipped = ["slow_", *(TOO_SLOW_TO_EMULATE if release.runner.emulates_processor else [])]
    output = release.run(
        parts(release.target) / release.target.program("core-tests"),
        "--include-ignored",
        *(f"--skip={name}" for name in skipped),
        env={"PQHYBRID_VECTORS": VECTORS},
        timeout=3600,
    ).stdout
    passed = re.findall(r"^test (\S+) \.\.\. ok$", output, re.MULTILINE)
    assert [part for part in REQUIRED if not any(part in name for name in passed)] == []
