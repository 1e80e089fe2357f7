"""Reads and writes keyring format 2 from the manual's tables alone, without pqhybrid."""

import base64
import hashlib
import io
import struct
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

ROLES = ["signature", "encryption"]
STATES = ["staged", "primary", "former"]


@dataclass
class Record:
    role: str
    state: str
    created: int
    algorithm: str
    label: str
    kid: str
    public: bytes
    private: bytes

    @property
    def fingerprint(self):
        return hashlib.sha256(self.public).hexdigest()


def body_of(pem, password=None):
    data = base64.b64decode(b"".join(pem.splitlines()[1:-1]))
    if password is None:
        return data
    assert data[:5] == b"PQHE\x01"
    cost = {"n": 1 << data[5], "r": 8, "p": 1, "maxmem": 1 << 28}
    key = hashlib.scrypt(password, salt=data[6:22], dklen=32, **cost)
    return AESGCM(key).decrypt(bytes(12), data[22:], data[:22])


def read(pem, password=None):
    body = body_of(pem, password)
    assert hashlib.sha256(body[:-32]).digest() == body[-32:]
    take = io.BytesIO(body[:-32]).read
    assert take(5) == b"PQHK\x02"
    records = []
    for _ in range(int.from_bytes(take(2), "big")):
        role, state, created = struct.unpack(">BBQ", take(10))
        fields = [take(int.from_bytes(take(4), "big")) for _ in range(5)]
        texts = [field.decode() for field in fields[:3]]
        records.append(Record(ROLES[role], STATES[state], created, *texts, *fields[3:]))
    assert take() == b""
    return records


def write(records):
    body = b"PQHK\x02" + struct.pack(">H", len(records))
    for key in records:
        body += struct.pack(">BBQ", ROLES.index(key.role), STATES.index(key.state), key.created)
        texts = [text.encode() for text in [key.algorithm, key.label, key.kid]]
        for field in [*texts, key.public, key.private]:
            body += struct.pack(">I", len(field)) + field
    is_public = not any(key.private for key in records)
    return armour(body, "PQHYBRID PUBLIC KEYRING" if is_public else "PQHYBRID KEYRING")


def armour(content, label):
    text = base64.b64encode(content + hashlib.sha256(content).digest()).decode()
    lines = [text[start : start + 64] for start in range(0, len(text), 64)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()
