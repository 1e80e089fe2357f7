"""Hybrid public key encryption (RFC 9180), in the base and PSK modes."""

from ._native import Recipient, Sender, open, seal

__all__ = ["Recipient", "Sender", "open", "seal"]
