"""The release for musl against the one for glibc. `make dist` must have built both."""

import shutil

from contenders import C_FLAGS, SOURCES
from harness import BUILD, TARGET, Worker, call
from report import Report
from work import label

MUSL = "The C library on musl against glibc"

TREES = {
    libc: TARGET / "dist" / "tree" / f"x86_64-unknown-linux-{abi}"
    for libc, abi in [("musl", "musl"), ("glibc", "gnu")]
}
COMPILERS = {"musl": "musl-gcc", "glibc": "cc"}
# What a request ends in: see bench/primitives/worker.h.
THREADS = {"main thread": "", "default thread": "/1/-1"}


def worker(report: Report, libc: str) -> Worker:
    tree, program = TREES[libc], BUILD / f"ours-{libc}"
    flags = [*C_FLAGS, "-pthread", f"-I{tree}/include", f"-L{tree}/lib", f"-Wl,-rpath,{tree}/lib"]
    call(COMPILERS[libc], SOURCES / "ours.c", "-o", program, *flags, "-lpqhybrid")
    return report.worker(libc, program)


def run(report: Report) -> None:
    report.section(MUSL)
    if not all(tree.exists() for tree in TREES.values()) or not shutil.which(COMPILERS["musl"]):
        report.row("All", "not measured: it needs musl-gcc, and `make dist` for x86-64 Linux")
        return
    musl, glibc = worker(report, "musl"), worker(report, "glibc")
    for thread, suffix in THREADS.items():
        for operation in ("keygen", "encapsulate", "decapsulate"):
            request = f"ML-KEM-768/{operation}{suffix}"
            title = f"{label('ML-KEM-768', operation)}, {thread}"
            report.compare(title, musl.doing(request), [glibc.doing(request)], 0.85)
