"""Attribute-based encryption, with the same bytes as CIRCL's tkn20. It is not post-quantum."""

import enum

from ._native import AbePolicy as Policy
from ._native import AttributeKey, MasterKey, PublicKey, setup

__all__ = ["AttributeKey", "Audit", "MasterKey", "Policy", "PublicKey", "setup"]


class Audit(enum.Enum):
    """What `AttributeKey.audit` found."""

    WEAK = "weak"
    """The ciphertext opens without its policy being satisfied. Encrypt the data again."""
    SOUND = "sound"
    """It does not have that flaw, and this key decrypts it."""
    UNKNOWN = "unknown"
    """This key cannot tell."""
