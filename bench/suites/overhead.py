"""What the library costs besides its arithmetic: bindings, threads, start-up, memory and disk."""

import statistics

import contenders
from harness import STAGE, Contender, Report, Worker, call, duration, interleave

COMPOSITE = "MLDSA65-Ed25519-SHA512"
ARTEFACTS = [
    "lib/libpqhybrid.so.1",
    "lib/libpqhybrid.a",
    "lib/ossl-modules/pqhybrid.so",
    "lib/python/pqhybrid/_native.abi3.so",
    "bin/pqhybrid",
]


def added(
    samples: dict[Contender, list[float]], binding: Contender, base: Contender
) -> list[float]:
    """The quartiles of what the binding took longer, round by round."""
    pairs = zip(samples[binding], samples[base], strict=True)
    return statistics.quantiles([time - alone for time, alone in pairs], n=4)


def bindings(report: Report, languages: dict[str, Worker]) -> None:
    report.section("What a binding adds to the core")
    core = contenders.rust(report, "aws-lc")
    for operation in ("ML-KEM-768/encapsulate", "X-Wing/decapsulate", "ECDSA-P256-SHA256/sign"):
        base = core.doing(operation)
        bound = [worker.doing(operation, language) for language, worker in languages.items()]
        cpu, wall = (interleave([base, *bound], rounds=61, wall=wall) for wall in (False, True))
        own = statistics.median(cpu[base])
        allowed = max(1e-6, own * 0.05)
        for binding in bound:
            low, extra, high = added(cpu, binding, base)
            report.row(
                f"{binding.name}: {operation.replace('/', ' ')}",
                f"{extra * 1e6:+.2f} µs ({low * 1e6:+.2f} to {high * 1e6:+.2f})",
                duration(allowed),
                extra <= allowed,
                f"core {duration(own)}; wall clock {added(wall, binding, base)[1] * 1e6:+.2f} µs",
            )


def threads(report: Report, languages: dict[str, Worker]) -> None:
    def row(language: str, operation: str, target: float | None, yielding: bool = False) -> None:
        request, remark = ("/yield", ", yielding") if yielding else ("", "")
        two, one = (
            Contender(name, languages[language], f"{operation}/{count}{request}", batch_seconds=0.2)
            for name, count in (("two threads", 2), ("one thread", 1))
        )
        label = f"{language}: {operation.replace('/', ' ')}{remark}"
        report.compare(label, two, [one], target, wall=True)

    report.section("Two threads that share a key, against one")
    for operation in ("X-Wing/decapsulate", f"{COMPOSITE}/sign"):
        row("C", operation, 1.8)
        row("Go", operation, 1.8)
        row("Go", operation, None, yielding=True)
    for operation in (f"{COMPOSITE}/sign", "ABE/decrypt"):
        row("Python", operation, 1.8)


def footprint(report: Report) -> None:
    report.section("A new process: its first key and first operation, and the memory of a key")
    program = contenders.compile_c("footprint.c", "footprint", STAGE, "-lpqhybrid")
    names = [
        "X-Wing",
        "ML-KEM-768",
        "X25519MLKEM768",
        COMPOSITE,
        "ML-DSA-87",
        "Ed25519",
        "ECDSA-P256-SHA256",
        "X25519",
    ]
    for name in names:
        runs = [call(program, name).split() for _ in range(11)]
        first = statistics.median(float(run[0]) for run in runs)
        memory = f"private key {runs[0][1]} B, public key {runs[0][2]} B"
        report.row(name, duration(first), "3 ms", first < 3e-3, memory)

    report.section("Artefacts")
    for path in ARTEFACTS:
        report.row(f"`{path}`", f"{(STAGE / path).stat().st_size / 1e6:.1f} MB")


def run(report: Report) -> None:
    languages = {
        "C": contenders.c_abi(report),
        "Go": contenders.go(report, "pqhybrid"),
        "Python": contenders.python(report, "pqhybrid"),
    }
    bindings(report, languages)
    threads(report, languages)
    footprint(report)
