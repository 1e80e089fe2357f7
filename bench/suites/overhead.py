"""What the library costs besides its arithmetic: bindings, threads, stacks, start-up, memory."""

import statistics

from contenders import Libraries, compile_c
from harness import STAGE, Contender, Worker, call, interleave
from report import Report, Samples
from results import duration
from work import COMPOSITE, label

START = "A new process: making its first key and using both halves"
MEMORY = "The memory of a key, when new and after many uses"
SIZES = "Files, not stripped"
ARTEFACTS = [
    "lib/libpqhybrid.so.1",
    "lib/libpqhybrid.a",
    "lib/ossl-modules/pqhybrid.so",
    "lib/python/pqhybrid/_native.abi3.so",
    "bin/pqhybrid",
]


def added(samples: Samples, binding: Contender, base: Contender) -> list[float]:
    """The quartiles of what the binding took longer, round by round."""
    pairs = zip(samples[binding], samples[base], strict=True)
    return statistics.quantiles([time - alone for time, alone in pairs], n=4)


def bindings(report: Report, core: Worker, languages: dict[str, Worker]) -> None:
    report.section("What a binding adds to the core")
    for operation in ("ML-KEM-768/encapsulate", "X-Wing/decapsulate", "ECDSA-P256-SHA256/sign"):
        base = core.doing(operation)
        bound = [worker.doing(operation, language) for language, worker in languages.items()]
        if not all(contender.is_supported() for contender in [base, *bound]):
            raise RuntimeError(f"a worker lacks {operation}")
        cpu, wall = (interleave([base, *bound], rounds=61, wall=wall) for wall in (False, True))
        own = statistics.median(cpu[base])
        allowed = max(1e-6, own * 0.05)
        for binding in bound:
            low, extra, high = added(cpu, binding, base)
            # Most of the CPU time that Go adds is its scheduler's, on another thread.
            is_judged = binding.name != "Go"
            report.row(
                f"{binding.name}: {operation.replace('/', ' ')}",
                f"{extra * 1e6:+.2f} µs ({low * 1e6:+.2f} to {high * 1e6:+.2f})",
                duration(allowed) if is_judged else "",
                extra <= allowed if is_judged else None,
                f"core {duration(own)}; wall clock {added(wall, binding, base)[1] * 1e6:+.2f} µs",
            )


def threads(report: Report, languages: dict[str, Worker]) -> None:
    def row(language: str, operation: str, target: float | None, yielding: bool = False) -> None:
        request, remark = ("/yield", ", yielding") if yielding else ("", "")
        two, one = (
            Contender(name, languages[language], f"{operation}/{count}{request}", batch_seconds=0.1)
            for name, count in (("two threads", 2), ("one thread", 1))
        )
        title = f"{language}, two threads: {operation.replace('/', ' ')}{remark}"
        report.compare(title, two, [one], target, wall=True)

    report.section("Two threads that share a key, against one")
    for operation in ("X-Wing/decapsulate", f"{COMPOSITE}/sign"):
        row("C", operation, 1.8)
    # Goroutines that never block keep Go's monitor thread busy, which no library can help.
    for yielding in (False, True):
        row("Go", "X-Wing/decapsulate", None, yielding)
    for operation in (f"{COMPOSITE}/sign", "ABE/decrypt"):
        row("Python", operation, 1.8)


def small_stacks(report: Report, ours: Worker) -> None:
    report.section("A thread with 128 KiB of stack, against one with 8 MiB")
    for work in (
        ("X25519MLKEM768", "exchange"),
        ("ML-KEM-768", "encapsulate"),
        ("ML-KEM-1024", "decapsulate"),
        (COMPOSITE, "sign"),
        (COMPOSITE, "verify"),
        ("ML-DSA-87", "verify"),
    ):
        small, large = (
            Contender(f"{kib} KiB", ours, f"{'/'.join(work)}/1/{kib}", batch_seconds=0.04)
            for kib in (128, 8192)
        )
        report.compare(label(*work), small, [large], 1 / 1.1)


def footprint(report: Report) -> None:
    program = compile_c("footprint.c", "footprint", STAGE, "-lpqhybrid")
    names = ["X-Wing", "ML-KEM-768", "X25519MLKEM768", COMPOSITE, "ML-DSA-87"]
    names += ["Ed25519", "ECDSA-P256-SHA256", "X25519"]
    runs = {name: [call(program, name).split() for _ in range(11)] for name in names}

    report.section(START)
    for name in names:
        first = statistics.median(float(run[0]) for run in runs[name])
        report.row(name, duration(first), "3 ms", first < 3e-3)

    report.section(MEMORY)
    for name in names:
        pair, public, used_pair, used_public = (f"{int(n) / 1e3:.1f}" for n in runs[name][0][1:])
        report.row(name, f"private {pair} to {used_pair} kB, public {public} to {used_public} kB")

    report.section(SIZES)
    for path in ARTEFACTS:
        report.row(f"`{path}`", f"{(STAGE / path).stat().st_size / 1e6:.1f} MB")


def run(report: Report) -> None:
    libraries = Libraries(report)
    languages = {
        "C": libraries.c_abi(),
        "Go": libraries.go("pqhybrid"),
        "Python": libraries.python("pqhybrid"),
    }
    bindings(report, libraries.core(), languages)
    threads(report, languages)
    small_stacks(report, languages["C"])
    footprint(report)
