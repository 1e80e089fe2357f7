"""The main operations again, with AVX-512 hidden from every library."""

import machine
from contenders import Libraries
from report import Report
from work import COMPOSITE, entrants, label

WITHOUT_AVX512 = "Without AVX-512: the C library against the fastest peer"

WORK = {
    "X25519MLKEM768": ["exchange"],
    "X-Wing": ["keygen", "encapsulate", "decapsulate"],
    "ML-KEM-768": ["keygen", "encapsulate-fresh"],
    COMPOSITE: ["sign", "verify"],
    "ML-DSA-65": ["verify-fresh", "verify"],
}


def run(report: Report) -> None:
    report.section(WITHOUT_AVX512)
    has_avx512 = machine.has("avx512f")
    if has_avx512 and not machine.has("cpuid_fault"):
        report.row("All", "not measured: this machine cannot hide AVX-512")
        return
    libraries = Libraries(report, hide_avx512=has_avx512)
    ours, peers = libraries.c_abi(), libraries.peers()
    for work in [(name, operation) for name in WORK for operation in WORK[name]]:
        report.compare(label(*work), ours.doing("/".join(work)), entrants(peers, *work))
