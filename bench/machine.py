"""The machine that the benchmarks run on."""

import os
import platform
import re
from pathlib import Path

FLAVOUR = os.environ.get("PQHYBRID_FLAVOUR", "release")
PROCESSOR = Path("/proc/cpuinfo").read_text()


def has(flag: str) -> bool:
    return flag in PROCESSOR.split()


def describe() -> str:
    def fact(name: str) -> str:
        found = re.search(rf"^{name}\s*: (.*)", PROCESSOR, re.MULTILINE)
        return found[1] if found else "unknown"

    vectors = "AVX-512" if has("avx512f") else "AVX2" if has("avx2") else "no AVX2"
    return (
        f"{len(os.sched_getaffinity(0))} cores of {fact('model name')}"
        f" (family {fact('cpu family')}, model {fact('model')}, with {vectors}),"
        f" {platform.freedesktop_os_release()['PRETTY_NAME']}, a {FLAVOUR} build"
    )
