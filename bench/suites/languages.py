"""The Python and Go packages, against what their users would otherwise pick."""

from contenders import Libraries
from report import Report
from work import COMPOSITE, entrants, label

LANGUAGES = "Python against cryptography, and Go against crypto/hpke"

PYTHON = {
    "ML-KEM-768": (["keygen", "encapsulate-fresh", "encapsulate", "decapsulate"], 2.5),
    COMPOSITE: (["sign", "verify-fresh", "verify"], None),
}


def run(report: Report) -> None:
    libraries = Libraries(report)
    report.section(LANGUAGES)

    ours, peer = libraries.python("pqhybrid"), libraries.python("cryptography")
    for name, (operations, target) in PYTHON.items():
        for operation in operations:
            mine, theirs = ours.doing(f"{name}/{operation}"), entrants([peer], name, operation)
            report.compare(f"Python, {label(name, operation)}", mine, theirs, target)

    ours, peer = libraries.go("pqhybrid"), libraries.go("standard")
    for operation in ("seal", "open"):
        mine, theirs = ours.doing(f"X-Wing/{operation}"), [peer.doing(f"X-Wing/{operation}")]
        report.compare(f"Go, {label('X-Wing', operation)}", mine, theirs, 2.5)
