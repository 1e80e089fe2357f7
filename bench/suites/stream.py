"""Signing a stream: 5 GB from a pipe, against the same hash over memory."""

import hashlib
import json
import os
import ssl
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import STAGE, Report, call

COMMAND = STAGE / "bin" / "pqhybrid"
BLOCK = os.urandom(1_000_000)
BLOCKS = 5000
MAX_MEMORY = 32_000_000
MIN_RATIO = 0.9
# Each algorithm, and the hash that it runs over the message.
CASES = [
    ("MLDSA65-Ed25519-SHA512", "sha512"),
    ("ML-DSA-65", "shake_256"),
    ("ECDSA-P256-SHA256", "sha256"),
]


def peak_memory(pid: int) -> int:
    """From /proc, since `ru_maxrss` would count the Python that the process was forked from."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def through_pipe(*arguments: str | Path) -> tuple[float, int]:
    """Bytes per second by the wall clock, start-up included, and the peak of resident memory."""
    start = time.perf_counter()
    with subprocess.Popen(
        [COMMAND, *arguments], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as process:
        assert process.stdin
        for _ in range(BLOCKS):
            process.stdin.write(BLOCK)
        memory = peak_memory(process.pid)
    if process.returncode != 0:
        raise RuntimeError(f"{arguments}: exit {process.returncode}")
    return BLOCKS * len(BLOCK) / (time.perf_counter() - start), memory


def own_hash(algorithm: str) -> float:
    """Bytes per second of the command's own hash code, with no input to read."""
    results = json.loads(call(COMMAND, "speed", algorithm, "--seconds", "0.5", "--json"))["results"]
    return next(
        1e12 / float(row["microseconds"]) for row in results if row["operation"] == "hash 1 MB"
    )


def openssl_hash(name: str, blocks: int = 500) -> float:
    state, start = hashlib.new(name), time.perf_counter()
    for _ in range(blocks):
        state.update(BLOCK)
    return blocks * len(BLOCK) / (time.perf_counter() - start)


def measure(report: Report, folder: Path, algorithm: str, digest: str) -> None:
    key, signature = folder / f"{algorithm}.pem", folder / f"{algorithm}.sig"
    call(COMMAND, "keygen", algorithm, "-o", key)
    runs: list[list[str | Path]] = [
        ["sign", "-k", key, "-o", signature],
        ["verify", "-k", key, "-s", signature],
    ]
    peer = " ".join(ssl.OPENSSL_VERSION.split()[:2])
    before = own_hash(algorithm)
    for arguments in runs:
        speed, memory = through_pipe(*arguments)
        after = own_hash(algorithm)
        alone, before = statistics.mean([before, after]), after
        ratio = speed / alone
        report.row(
            f"{algorithm}: {arguments[0]} {BLOCKS * len(BLOCK) / 1e9:g} GB",
            f"{ratio:.0%} of the hash, in {memory / 1e6:.1f} MB",
            f"{MIN_RATIO:.0%}, under {MAX_MEMORY / 1e6:g} MB",
            ratio >= MIN_RATIO and memory < MAX_MEMORY,
            f"{speed / 1e6:.0f} MB/s, our hash alone {alone / 1e6:.0f} MB/s; "
            f"beside: {digest} of {peer} {openssl_hash(digest) / 1e6:.0f} MB/s",
        )


def run(report: Report) -> None:
    report.section("The command line, reading from a pipe (wall clock)")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            measure(report, Path(folder), *case)
