"""Turns timings into verdicts, and prints them as Markdown while they are measured."""

import statistics
from collections.abc import Sequence

from harness import ROUNDS, Contender, Environment, Word, Worker, interleave
from results import Row, duration

Samples = dict[Contender, list[float]]


class Report:
    """One suite's workers and results."""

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
        self, label: str, result: str, target: str = "", met: bool | None = None, details: str = ""
    ) -> None:
        self.add(Row(self.title, label, result, target, met, details))

    def add(self, row: Row) -> None:
        self.rows.append(row)
        verdict = {True: "met", False: "MISSED", None: ""}[row.met]
        cells = " | ".join([row.label, row.result, row.target, verdict, row.details])
        print(f"| {cells} |", flush=True)

    def compare(
        self,
        label: str,
        ours: Contender,
        peers: Sequence[Contender],
        target: float | None = None,
        rounds: int = ROUNDS,
        wall: bool = False,
    ) -> Samples:
        """Times the contenders, by CPU time unless `wall`, and judges us by the fastest peer."""
        peers = [peer for peer in peers if peer.is_supported()]
        if not peers or not ours.is_supported():
            raise RuntimeError(f"{label}: nothing to compare")
        samples = interleave([ours, *peers], rounds, wall)
        self.judge(label, samples, target)
        return samples

    def judge(self, label: str, samples: Samples, target: float | None) -> None:
        """The first contender's speed over the fastest other's, and its quartiles."""
        medians = {contender: statistics.median(times) for contender, times in samples.items()}
        ours, *peers = samples
        peers.sort(key=medians.__getitem__)
        pairs = zip(samples[ours], samples[peers[0]], strict=True)
        low, ratio, high = statistics.quantiles([theirs / own for own, theirs in pairs], n=4)
        times = {contender.name: medians[contender] for contender in [ours, *peers]}
        self.add(
            Row(
                self.title,
                label,
                f"{ratio:.2f}x ({low:.2f} to {high:.2f})",
                "" if target is None else f"{target:.3g}x",
                None if target is None else ratio >= target,
                ", ".join(f"{name} {duration(time)}" for name, time in times.items()),
                ratio,
                times,
            )
        )
