"""Converts ECDSA signatures between DER and the fixed-width form of IEEE P1363."""

from ._native import der_to_p1363, p1363_to_der

__all__ = ["der_to_p1363", "p1363_to_der"]
