"""KEMs and signatures through the C library, against every peer."""

from contenders import Libraries
from harness import ROUNDS
from report import Report, Samples
from work import COMPOSITE, entrants, label

FASTEST = "The C library against the fastest peer"

KEM = ["keygen", "encapsulate-fresh", "encapsulate", "decapsulate"]
SIGNATURE = ["sign", "verify-fresh", "verify"]
WORK = {
    "X25519MLKEM768": ["exchange", *KEM],
    "X-Wing": KEM,
    "ML-KEM-768": KEM,
    "ML-KEM-1024": KEM,
    COMPOSITE: SIGNATURE,
    "ML-DSA-44": SIGNATURE,
    "ML-DSA-65": SIGNATURE,
    "ML-DSA-87": SIGNATURE,
    "SLH-DSA-SHA2-128s": ["sign", "verify"],
    "SLH-DSA-SHA2-128f": ["sign", "verify"],
    "ECDSA-P256-SHA256": ["sign", "verify"],
    "ECDSA-P384-SHA384": ["sign", "verify"],
}
# One such signature takes the slowest peer most of a second.
FEWER_ROUNDS = {("SLH-DSA-SHA2-128s", "sign"): 7}

Targets = dict[tuple[str, str], float]

OVER_THE_FASTEST: Targets = {
    ("X25519MLKEM768", "exchange"): 0.97,
    ("ML-KEM-768", "encapsulate"): 1.25,
    ("ML-KEM-768", "decapsulate"): 1.2,
    (COMPOSITE, "verify"): 2.0,
    ("ML-DSA-44", "verify"): 1.7,
    ("ML-DSA-65", "verify"): 1.7,
    ("ML-DSA-87", "verify"): 1.7,
    ("ML-DSA-65", "verify-fresh"): 1.2,
}
# Targets over the fastest of some peers, by the start of their names.
OVER_SOME: dict[tuple[str, ...], Targets] = {
    ("aws-lc-rs",): {("ML-KEM-768", "keygen"): 0.95, ("ML-KEM-768", "encapsulate-fresh"): 0.95},
    ("CIRCL",): {("X-Wing", "keygen"): 2.2},
    ("OpenSSL",): {
        ("X25519MLKEM768", operation): 1.5 for operation in ("keygen", "encapsulate", "decapsulate")
    },
    ("OpenSSL 4",): {
        (f"SLH-DSA-SHA2-128{size}", operation): 1.0
        for size in "sf"
        for operation in ("sign", "verify")
    },
    # Where we run on AWS-LC, we cannot lead aws-lc-rs.
    ("BoringSSL", "CIRCL", "cryptography", "Go", "OpenSSL"): {
        **{
            (hybrid, operation): target
            for hybrid in ("X25519MLKEM768", "X-Wing")
            for operation, target in zip(KEM, (1.5, 1.4, 1.4, 1.2), strict=True)
        },
        (COMPOSITE, "sign"): 1.2,
        (COMPOSITE, "verify-fresh"): 1.3,
        ("ECDSA-P256-SHA256", "sign"): 0.95,
        ("ECDSA-P256-SHA256", "verify"): 0.95,
        ("ECDSA-P384-SHA384", "sign"): 2.0,
        ("ECDSA-P384-SHA384", "verify"): 2.0,
    },
}


def run(report: Report) -> None:
    libraries = Libraries(report)
    ours, peers = libraries.c_abi(), libraries.peers()

    report.section(FASTEST)
    samples: dict[tuple[str, str], Samples] = {}
    for work in [(name, operation) for name in WORK for operation in WORK[name]]:
        samples[work] = report.compare(
            label(*work),
            ours.doing("/".join(work)),
            entrants(peers, *work),
            OVER_THE_FASTEST.get(work),
            FEWER_ROUNDS.get(work, ROUNDS),
        )

    for names, targets in OVER_SOME.items():
        report.section(f"The same timings against {', '.join(names)}")
        for work, target in targets.items():
            chosen = {
                contender: times
                for contender, times in samples[work].items()
                if contender.worker is ours or contender.name.startswith(names)
            }
            report.judge(label(*work), chosen, target)

    report.section("Signing a short message as a stream, against one call")
    for name in ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87"):
        stream = ours.doing(f"{name}/sign-stream", "a stream")
        report.compare(name, stream, [ours.doing(f"{name}/sign", "one call")], 0.9, rounds=61)
