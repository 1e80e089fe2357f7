"""Single HPKE messages cross both ways with Python's `cryptography`."""

import itertools

import pqhybrid
import pytest
from cryptography.hazmat.primitives import hpke as pyca
from cryptography.hazmat.primitives.asymmetric import ec, mlkem, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from pqhybrid import hpke

KDFS = ["HKDF-SHA256", "HKDF-SHA384", "HKDF-SHA512", "SHAKE128", "SHAKE256"]
AEADS = ["AES-128-GCM", "AES-256-GCM", "ChaCha20-Poly1305"]

# Our name: their name, and the parts of a key, each with the length of its public half.
KEMS = {
    "DHKEM-X25519": ("X25519", [(x25519.X25519PrivateKey, 32)]),
    "DHKEM-P256": ("P256", [(ec.SECP256R1(), 65)]),
    "DHKEM-P384": ("P384", [(ec.SECP384R1(), 97)]),
    "ML-KEM-768": ("MLKEM768", [(mlkem.MLKEM768PrivateKey, 1184)]),
    "ML-KEM-1024": ("MLKEM1024", [(mlkem.MLKEM1024PrivateKey, 1568)]),
    "X-Wing": (
        "MLKEM768_X25519",
        [(mlkem.MLKEM768PrivateKey, 1184), (x25519.X25519PrivateKey, 32)],
    ),
    "MLKEM1024-ECDH-P384-SHA3-256": (
        "MLKEM1024_P384",
        [(mlkem.MLKEM1024PrivateKey, 1568), (ec.SECP384R1(), 97)],
    ),
}


def their_keys(name, our_public):
    """A fresh private key of theirs, its raw public key, and our public key as they hold it."""
    their_name, parts = KEMS[name]
    private, raw, public = [], b"", []
    for part, length in parts:
        piece, our_public = our_public[:length], our_public[length:]
        if isinstance(part, ec.EllipticCurve):
            key = ec.generate_private_key(part)
            raw += key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
            public.append(ec.EllipticCurvePublicKey.from_encoded_point(part, piece))
        else:
            key = part.generate()
            raw += key.public_key().public_bytes_raw()
            family = x25519 if length == 32 else mlkem
            public_class = getattr(family, part.__name__.replace("Private", "Public"))
            public.append(public_class.from_public_bytes(piece))
        private.append(key)
    if len(parts) == 1:
        return private[0], raw, public[0]
    stem = their_name.replace("_", "")
    return (
        getattr(pyca, f"{stem}PrivateKey")(*private),
        raw,
        getattr(pyca, f"{stem}PublicKey")(*public),
    )


@pytest.mark.parametrize("name", KEMS)
def test_every_shared_suite_crosses(name):
    ours = pqhybrid.DecapsulationKey.generate(name)
    theirs, their_raw, our_public = their_keys(name, ours.public_key().to_raw())
    their_public = pqhybrid.EncapsulationKey.from_raw(name, their_raw)
    for kdf, aead in itertools.product(KDFS, AEADS):
        suite = pyca.Suite(
            getattr(pyca.KEM, KEMS[name][0]),
            getattr(pyca.KDF, kdf.replace("-", "_")),
            getattr(pyca.AEAD, aead.upper().replace("-", "_")),
        )
        options = {"info": b"info", "kdf": kdf, "aead": aead}
        sealed = suite.encrypt(b"to us", our_public, info=b"info")
        assert hpke.open(ours, sealed, **options) == b"to us"
        sealed = hpke.seal(their_public, b"to them", **options)
        assert suite.decrypt(sealed, theirs, info=b"info") == b"to them"


def test_the_default_suite_is_hkdf_sha256_with_aes_256_gcm():
    theirs = x25519.X25519PrivateKey.generate()
    key = pqhybrid.EncapsulationKey.from_raw("DHKEM-X25519", theirs.public_key().public_bytes_raw())
    suite = pyca.Suite(pyca.KEM.X25519, pyca.KDF.HKDF_SHA256, pyca.AEAD.AES_256_GCM)
    assert suite.decrypt(hpke.seal(key, b"hello"), theirs) == b"hello"
