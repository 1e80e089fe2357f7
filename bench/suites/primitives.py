"""KEMs and signatures through the C ABI, Python and Go, against every peer."""

import contenders
from harness import Contender, Report, Worker

COMPOSITE = "MLDSA65-Ed25519-SHA512"
KEM_HALVES = "ML-KEM-768+X25519"
# What stands in for a hybrid that a peer lacks, best first.
STAND_INS = {
    "X25519MLKEM768": [KEM_HALVES],
    "X-Wing": ["X25519MLKEM768", KEM_HALVES],
    COMPOSITE: ["ML-DSA-65+Ed25519"],
}
LABELS = {
    "encapsulate": "encapsulate, kept key",
    "encapsulate-fresh": "encapsulate, from key bytes",
    "verify": "verify, kept key",
    "verify-fresh": "verify, from key bytes",
}
HYBRID_KEM = {"keygen": 1.5, "encapsulate": 1.4, "encapsulate-fresh": 1.4, "decapsulate": 1.2}
TARGETS: dict[str, dict[str, float | None]] = {
    "X25519MLKEM768": {**HYBRID_KEM},
    "X-Wing": {**HYBRID_KEM},
    "ML-KEM-768": {
        "keygen": None,
        "encapsulate": 1.25,
        "encapsulate-fresh": None,
        "decapsulate": 1.2,
    },
    COMPOSITE: {"sign": 1.2, "verify-fresh": 1.3, "verify": 1.0},
    "ML-DSA-65": {"sign": None, "verify-fresh": None, "verify": None},
    "ECDSA-P384-SHA384": {"sign": 2.0, "verify": 2.0},
    "ECDSA-P256-SHA256": {"sign": 0.95, "verify": 0.95},
}


def label(algorithm: str, operation: str) -> str:
    return f"{algorithm} {LABELS.get(operation, operation)}"


def entrants(workers: list[Worker], algorithm: str, operation: str) -> list[Contender]:
    """Each worker that can do the operation, or do the hybrid's two halves."""
    found = []
    for worker in workers:
        options = [worker.doing(f"{algorithm}/{operation}")] + [
            worker.doing(f"{other}/{operation}", f"{worker.name} (halves)")
            for other in STAND_INS.get(algorithm, [])
        ]
        found += [option for option in options if option.is_supported()][:1]
    return found


def run(report: Report) -> None:
    ours = contenders.c_abi(report)
    openssl = [contenders.openssl(report, release) for release in ("3.5", "4.0")]
    standard, pyca = contenders.go(report, "standard"), contenders.python(report, "cryptography")
    peers = [*openssl, contenders.boringssl(report), contenders.go(report, "circl"), standard, pyca]
    beside = [
        contenders.rust(report, "aws-lc-rs"),
        contenders.liboqs(report),
        contenders.rust(report, "portable"),
    ]

    def row(
        mine: Worker,
        theirs: list[Worker],
        work: tuple[str, str],
        target: float | None,
        others: list[Worker],
    ) -> None:
        report.compare(
            label(*work),
            mine.doing("/".join(work)),
            entrants(theirs, *work),
            target,
            entrants(others, *work),
        )

    report.section("The C ABI against OpenSSL")
    for operation in ("keygen", "encapsulate", "decapsulate"):
        row(ours, openssl, ("X25519MLKEM768", operation), 1.5, [])

    report.section("The C ABI against the fastest peer")
    for algorithm, operations in TARGETS.items():
        for operation, target in operations.items():
            row(ours, peers, (algorithm, operation), target, beside)

    report.section("Python against cryptography")
    python = contenders.python(report, "pqhybrid")
    for operation in TARGETS["ML-KEM-768"]:
        row(python, [pyca], ("ML-KEM-768", operation), 2.5, [])
    for operation in TARGETS[COMPOSITE]:
        row(python, [pyca], (COMPOSITE, operation), None, [])

    report.section("Go against crypto/hpke")
    go = contenders.go(report, "pqhybrid")
    for operation in ("seal", "open"):
        row(go, [standard], ("X-Wing", operation), 2.5, [])
