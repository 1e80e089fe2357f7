"""Keyrings and sealed data written by release 0.1.0 must open for ever. Never regenerate them."""

import base64
import hashlib
import io
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hpke, serialization
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pqhybrid import Keyring, Policy

FOLDER = Path(__file__).parent / "keyring"
POLICY = Policy.parse((FOLDER / "policy.toml").read_bytes())
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
PASSWORD = b"golden password"
FILES = {"plain.pem": None, "encrypted.pem": PASSWORD, "public.pem": None}


def load(name):
    return Keyring.parse((FOLDER / name).read_bytes(), POLICY, FILES[name])


@pytest.mark.parametrize("name", FILES)
def test_the_keys_load_and_verify(name):
    ring = load(name)
    listing = [[key.algorithm.name, key.state, key.fingerprint().hex()] for key in ring.keys()]  # noqa: SIM118
    assert listing == EXPECTED["keys"]
    for fingerprint, signature in EXPECTED["signatures"].items():
        assert ring.verify(b"golden", bytes.fromhex(signature)).fingerprint().hex() == fingerprint


@pytest.mark.parametrize("name", ["plain.pem", "encrypted.pem"])
def test_the_sealed_data_opens(name):
    ring = load(name)
    for case in EXPECTED["sealed"]:
        assert ring.open(bytes.fromhex(case["data"]), case["aad"].encode()) == b"golden"


def test_the_same_keys_are_written_as_the_same_bytes():
    ring = load("encrypted.pem")
    assert ring.to_bytes() == (FOLDER / "plain.pem").read_bytes()
    assert ring.public().to_bytes() == (FOLDER / "public.pem").read_bytes()


def test_the_manual_is_enough_to_read_them_without_pqhybrid():
    data = base64.b64decode("".join((FOLDER / "encrypted.pem").read_text().splitlines()[1:-1]))
    assert data[:6] == b"PQHE\x01\x11"
    key = hashlib.scrypt(PASSWORD, salt=data[6:22], n=1 << 17, r=8, p=1, dklen=32, maxmem=1 << 28)
    body = AESGCM(key).decrypt(bytes(12), data[22:], data[:22])
    assert hashlib.sha256(body[:-32]).digest() == body[-32:]

    read = io.BytesIO(body[:-32]).read
    assert read(5) == b"PQHK\x01"
    records = []
    for _ in range(int.from_bytes(read(2), "big")):
        state, _form = read(2)
        name, der = (read(int.from_bytes(read(2), "big")) for _ in range(2))
        records.append([name.decode(), ["staged", "primary", "former"][state], der])
    assert read() == b""
    assert [record[:2] for record in records] == [key[:2] for key in EXPECTED["keys"]]

    der = next(der for name, _, der in records if name == "DHKEM-X25519")
    private = serialization.load_der_private_key(der, None)
    spki = private.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    sealed = bytes.fromhex(EXPECTED["sealed"][0]["data"])
    assert sealed[:37] == b"PQHS\x01" + hashlib.sha256(spki).digest()
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
    assert suite.decrypt(sealed[37:], private, info=sealed[:37]) == b"golden"
