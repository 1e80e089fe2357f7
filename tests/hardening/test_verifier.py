"""Our ML-DSA verifier against both engines, on seeded signatures in bulk.

PQHYBRID_SIGNATURES says how many. A million take about 80 seconds of one core.
"""

import os
import re
from pathlib import Path

import pytest
import support
from support import ROOT

pytestmark = pytest.mark.slow

TEST = "engine::ml_dsa_verifier::tests::seeded::slow_as_many_as_asked"


def test_every_verdict_is_that_of_the_engines():
    if "avx2" not in Path("/proc/cpuinfo").read_text().split():
        support.missing("a processor with AVX2")
    count = int(os.environ.get("PQHYBRID_SIGNATURES", "300000"))
    env = {"PQHYBRID_SIGNATURES": count}
    cargo = f"cargo test --locked --release -p pqhybrid --lib {TEST} -- --ignored --nocapture"
    done = support.run(*cargo.split(), cwd=ROOT, env=env, timeout=3600 + count // 1000)
    (report,) = re.findall(r"Counts \{(.*)\}", done.stdout)
    counts = {kind: int(number) for kind, number in re.findall(r"(\w+): (\d+)", report)}
    assert sum(counts.values()) >= count
    assert counts["signed"] + counts["completed"] >= count // 10
    assert min(counts["malformed"], counts["mismatched"]) >= count // 4
