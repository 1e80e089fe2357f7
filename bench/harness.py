"""Times contenders against each other, in short interleaved batches.

A contender is an operation of a worker process. A worker, in any language, reads lines of
`<operation> <count>`, does the operation that often, and answers `ok` or `unsupported`.
"""

import os
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
STAGE = Path(os.environ.get("PQHYBRID_STAGE", TARGET / "stage-release"))
PEERS = Path(os.environ.get("PQHYBRID_PEERS", TARGET / "peers"))
BUILD = TARGET / "bench"

BATCH_SECONDS = 0.02
ROUNDS = 21

Word = str | Path
Environment = Mapping[str, Word]


def environment(extra: Environment | None = None) -> dict[str, str]:
    """Ours, with the staged installation visible to pkg-config, and `extra` on top."""
    added = {"PKG_CONFIG_PATH": STAGE / "lib" / "pkgconfig", **(extra or {})}
    return {**os.environ, **{name: str(value) for name, value in added.items()}}


def call(*command: Word, env: Environment | None = None, cwd: Path | None = None) -> str:
    """Runs a build step or a query, and returns what it printed."""
    done = subprocess.run(
        command, env=environment(env), cwd=cwd, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.strip()


class Worker:
    def __init__(self, name: str, command: Sequence[Word], env: Environment | None = None) -> None:
        self.name = name
        self.process = subprocess.Popen(
            command, env=environment(env), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        # Linux's clock for the CPU time of another process, all its threads included.
        self.cpu_clock = ~self.process.pid << 3 | 2

    def ask(self, request: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        answer: str = self.process.stdout.readline()
        if not answer:
            raise RuntimeError(f"{self.name} died on {request!r}")
        return answer.strip()

    def doing(self, operation: str, name: str | None = None) -> "Contender":
        return Contender(name or self.name, self, operation)

    def close(self) -> None:
        self.process.communicate()


@dataclass(frozen=True)
class Contender:
    name: str
    worker: Worker
    operation: str
    batch_seconds: float = BATCH_SECONDS

    def is_supported(self) -> bool:
        """Also warms the worker up, so that its set-up is not timed."""
        return self.worker.ask(f"{self.operation} 1") != "unsupported"

    def seconds(self, count: int, wall: bool) -> float:
        """The time of one operation, averaged over a batch."""
        clock = time.CLOCK_MONOTONIC if wall else self.worker.cpu_clock
        start = time.clock_gettime(clock)
        answer = self.worker.ask(f"{self.operation} {count}")
        elapsed = time.clock_gettime(clock) - start
        if answer != "ok":
            raise RuntimeError(f"{self.name} answered {answer!r} to {self.operation}")
        return elapsed / count

    def batch_size(self, wall: bool) -> int:
        count = 1
        while (each := self.seconds(count, wall)) * count < self.batch_seconds / 4:
            count *= 4
        return max(1, round(self.batch_seconds / each))


def interleave(
    contenders: Sequence[Contender], rounds: int = ROUNDS, wall: bool = False
) -> dict[Contender, list[float]]:
    """Each contender's seconds per operation in each round. The order turns every round."""
    sizes = {contender: contender.batch_size(wall) for contender in contenders}
    samples: dict[Contender, list[float]] = {contender: [] for contender in contenders}
    for turn in range(rounds):
        for index in range(len(contenders)):
            contender = contenders[(turn + index) % len(contenders)]
            samples[contender].append(contender.seconds(sizes[contender], wall))
    return samples


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.2f} ms"


@dataclass(frozen=True)
class Row:
    section: str
    label: str
    result: str
    target: str = ""
    met: bool | None = None
    details: str = ""
    ratio: float | None = None

    def verdict(self) -> str:
        return {True: "met", False: "MISSED", None: ""}[self.met]


class Report:
    """Prints rows as Markdown while they are measured, and keeps them."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.title = ""
        self.workers: list[Worker] = []

    def worker(self, name: str, *command: Word, env: Environment | None = None) -> Worker:
        """Starts a worker that lives until the end of the suite. A peer's name has its version."""
        self.workers.append(Worker(name, command, env))
        return self.workers[-1]

    def close_workers(self) -> None:
        while self.workers:
            self.workers.pop().close()

    def section(self, title: str) -> None:
        self.title = title
        print(f"\n### {title}\n")
        print("| Work | Result | Target | Verdict | Details |\n|---|---|---|---|---|")

    def row(
        self,
        label: str,
        result: str,
        target: str = "",
        met: bool | None = None,
        details: str = "",
        ratio: float | None = None,
    ) -> None:
        row = Row(self.title, label, result, target, met, details, ratio)
        self.rows.append(row)
        print(f"| {label} | {result} | {target} | {row.verdict()} | {details} |", flush=True)

    def compare(
        self,
        label: str,
        ours: Contender,
        peers: Sequence[Contender],
        target: float | None = None,
        beside: Sequence[Contender] = (),
        rounds: int = ROUNDS,
        wall: bool = False,
    ) -> None:
        """Our speed over the fastest peer's: the median of the rounds, and their quartiles.

        Contenders `beside` are reported and do not count. Time is CPU time unless `wall`.
        """
        peers = [peer for peer in peers if peer.is_supported()]
        if not peers or not ours.is_supported():
            raise RuntimeError(f"{label}: nothing to compare")
        beside = [other for other in beside if other.is_supported()]
        samples = interleave([ours, *peers, *beside], rounds, wall)
        medians = {contender: statistics.median(times) for contender, times in samples.items()}
        peers = sorted(peers, key=medians.__getitem__)
        ratios = [
            theirs / own for own, theirs in zip(samples[ours], samples[peers[0]], strict=True)
        ]
        low, ratio, high = statistics.quantiles(ratios, n=4)

        def listed(contenders: Sequence[Contender]) -> str:
            return ", ".join(f"{each.name} {duration(medians[each])}" for each in contenders)

        self.row(
            label,
            f"{ratio:.2f}x ({low:.2f} to {high:.2f})",
            "" if target is None else f"{target:.3g}x",
            None if target is None else ratio >= target,
            listed([ours, *peers]) + (f"; beside: {listed(beside)}" if beside else ""),
            ratio,
        )
