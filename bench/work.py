"""An algorithm's operation: what to call it, and how each library does it."""

from harness import Contender, Worker
from results import HALVES

COMPOSITE = "MLDSA65-Ed25519-SHA512"
KEM_HALVES = "ML-KEM-768+X25519"
# What stands in for a hybrid that a peer lacks, best first.
STAND_INS = {
    "X25519MLKEM768": [KEM_HALVES],
    "X-Wing": ["X25519MLKEM768", KEM_HALVES],
    COMPOSITE: ["ML-DSA-65+Ed25519"],
}
LABELS = {
    "keygen": "make a key",
    "encapsulate-fresh": "encapsulate, new key",
    "verify-fresh": "verify, new key",
    "exchange": "whole exchange",
}
# A peer's exchange is the sum of these, which spares it any cost of a private key's first use.
PEERS_EXCHANGE = ("keygen", "encapsulate-fresh", "decapsulate")


def label(algorithm: str, operation: str) -> str:
    return f"{algorithm}: {LABELS.get(operation, operation)}"


def entrants(peers: list[Worker], algorithm: str, operation: str) -> list[Contender]:
    """Each peer that can do the operation, or do the hybrid's two halves."""
    steps = PEERS_EXCHANGE if operation == "exchange" else [operation]
    found = []
    for peer in peers:
        options = (
            peer.doing(
                " ".join(f"{name}/{step}" for step in steps),
                peer.name if name == algorithm else peer.name + HALVES,
            )
            for name in [algorithm, *STAND_INS.get(algorithm, [])]
        )
        if option := next(filter(Contender.is_supported, options), None):
            found.append(option)
    return found
