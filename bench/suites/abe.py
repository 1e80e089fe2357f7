"""Attribute-based encryption: our C ABI against CIRCL, and the memory of a large message."""

import shlex
from pathlib import Path

from contenders import C_FLAGS, circl_name
from harness import BUILD, ROOT, call
from report import Report

ABE = "Attribute-based encryption: the C library, loaded keys, a 32-byte message"
SOURCES = ROOT / "bench" / "abe"
MEGABYTE = 10**6

# The row, the workers' operation and the target. "New labels" miss our cache of label hashes.
ROWS = [
    ("Decrypt, 1 condition", "decrypt/and/1", 3),
    ("Decrypt, AND of 3", "decrypt/and/3", 3),
    ("Decrypt, AND of 50", "decrypt/and/50", 2.5),
    ("Decrypt, OR of 50", "decrypt/or/50", 6),
    ("Decrypt, AND of 10 negated", "decrypt/not/10", None),
    ("Encrypt, 1 condition", "encrypt/and/1", 3),
    ("Encrypt, AND of 3", "encrypt/and/3", 3),
    ("Encrypt, AND of 50", "encrypt/and/50", 3),
    ("Encrypt, AND of 10 new labels", "encrypt/new/10", 3),
    ("Issue, 1 attribute", "issue/and/1", 4),
    ("Issue, 3 attributes", "issue/and/3", 4),
    ("Issue, 50 attributes", "issue/and/50", 4),
    ("Issue, 10 new labels", "issue/new/10", 4),
]


def build_c(name: str) -> Path:
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "pqhybrid-static"))
    program = BUILD / f"abe-{name}"
    call("cc", *C_FLAGS, SOURCES / f"{name}.c", "-o", program, *flags)
    return program


def run(report: Report) -> None:
    module, peer = SOURCES / "circl", BUILD / "abe-circl"
    call("go", "build", "-o", peer, cwd=module)
    ours = report.worker("pqhybrid", build_c("worker"))
    # With one thread, Go's collector does not add the CPU time of idle workers.
    circl = report.worker(circl_name(module), peer, env={"GOMAXPROCS": "1"})

    report.section(ABE)
    for label, operation, target in ROWS:
        report.compare(label, ours.doing(operation), [circl.doing(operation)], target, rounds=11)

    extra = int(call(build_c("memory"), str(100 * MEGABYTE))) / MEGABYTE
    report.row(
        "Memory for a 100 MB message, beyond input and output",
        f"{extra:.1f} MB",
        "at most 20 MB",
        extra <= 20,
        "peak of the whole process, encrypting and then decrypting",
    )
