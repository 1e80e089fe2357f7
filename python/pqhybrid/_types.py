"""Result types that the extension module builds."""

from typing import NamedTuple


class Encapsulation(NamedTuple):
    """A shared secret to keep, and the ciphertext to send."""

    shared_secret: bytes
    ciphertext: bytes

    def __repr__(self) -> str:
        return f"Encapsulation(shared_secret=<hidden>, ciphertext=<{len(self.ciphertext)} bytes>)"
