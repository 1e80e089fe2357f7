import pickle

import pqhybrid
import pytest
from pqhybrid import Keyring, Policy

POLICY = Policy.parse("""
[signature]
use = "MLDSA65-Ed25519-SHA512"
accept = ["ECDSA-P256-SHA256"]
[encryption]
use = "X-Wing"
""")
RING = Keyring.generate(POLICY)


def test_a_policy_answers_questions():
    assert not POLICY.requires_post_quantum
    assert POLICY.algorithm("kem") == "X-Wing"
    assert POLICY.accepted("signature") == ("ECDSA-P256-SHA256",)
    names = ["X-Wing", "ECDSA-P256-SHA256", "Ed25519"]
    assert [POLICY.permission(name) for name in names] == ["use", "accept", "refuse"]
    with pytest.raises(pqhybrid.InvalidPolicy, match="line 2"):
        Policy.parse(b'[signature]\nuse = "Enigma"')


def test_a_policy_can_be_built_from_values():
    used = (name for name in ["x-wing", pqhybrid.algorithm("MLDSA65-Ed25519-SHA512")])
    assert Policy(use=used, accept="ECDSA-P256-SHA256") == POLICY
    assert Policy(use="X-Wing", require_post_quantum=True).requires_post_quantum


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({}, pqhybrid.InvalidPolicy),
        ({"accept": ["Ed25519"], "require_post_quantum": True}, pqhybrid.InvalidPolicy),
        ({"use": "X25519"}, pqhybrid.InvalidPolicy),
        ({"use": "X-Wing,Ed25519"}, pqhybrid.UnknownAlgorithm),
        ({"use": None}, pqhybrid.InvalidType),
        ({"use": b"X-Wing"}, pqhybrid.InvalidType),
        ({"use": "X-Wing", "require_post_quantum": "false"}, pqhybrid.InvalidType),
    ],
)
def test_bad_values_make_no_policy(values, error):
    with pytest.raises(error):
        Policy(**values)


def streamed(ring, signature, context=b""):
    verifier = ring.verifier(context=context)
    for chunk in (b"mes", b"", bytearray(b"sage")):
        verifier.update(chunk)
    return verifier.verify(signature)


def test_a_stream_is_verified_under_the_policy():
    signature = RING.sign(b"message", context=b"app")
    entry = streamed(RING.public(), signature, b"app")
    assert entry.fingerprint() == RING.primary("signature").fingerprint()
    with pytest.raises(pqhybrid.InvalidSignature):
        streamed(RING, signature)
    with pytest.raises(pqhybrid.PolicyViolation):
        streamed(RING.with_policy(Policy(use="ML-DSA-65")), signature, b"app")
    with pytest.raises(pqhybrid.Unsupported):
        Keyring.generate(Policy(use="Ed25519")).verifier()


def test_a_stream_of_a_ring_ends_once():
    verifier, signature = RING.verifier(), RING.sign(b"")
    verifier.verify(signature)
    with pytest.raises(pqhybrid.InvalidInput, match="finished"):
        verifier.verify(signature)


def test_verify_names_the_key():
    signature = RING.sign(b"message", context=b"app")
    entry = RING.public().verify(b"message", signature, context=b"app")
    assert (entry.state, entry.has_private_key) == ("primary", False)
    assert entry.fingerprint() == RING.primary("signature").fingerprint()
    assert [entry.public_key()] == [RING.signing_key().public_key()] == RING.verifying_keys()
    with pytest.raises(pqhybrid.InvalidSignature):
        RING.verify(b"message", signature)


def test_staged_rotation():
    old = RING.primary("kem").fingerprint()
    sealed = RING.public().seal(b"secret", aad=b"row 1")
    key = pqhybrid.DecapsulationKey.generate("X-Wing")
    ring = RING.add(key)
    assert (ring.keys()[-1].state, ring.keys()[-1].public_key()) == ("staged", key.public_key())
    assert len(RING.keys()) == 2
    with pytest.raises(pqhybrid.Error, match="primary"):
        ring.retire(old)
    ring = ring.promote(key.public_key().fingerprint())
    moved = ring.rewrap(sealed, aad=b"row 1")
    assert Keyring.sealed_fingerprint(moved) == key.public_key().fingerprint()
    ring = ring.retire(old)
    assert ring.open(moved, aad=b"row 1") == b"secret"
    with pytest.raises(pqhybrid.DecryptionFailed):
        ring.open(moved, aad=b"row 2")
    with pytest.raises(pqhybrid.KeyNotFound):
        ring.open(sealed, aad=b"row 1")


def test_pins_follow_the_policy():
    key = pqhybrid.SigningKey.generate("ECDSA-P256-SHA256")
    pins = Keyring(POLICY).add(key.public_key())
    assert pins.policy == POLICY
    assert pins.verify(b"m", key.sign(b"m")).algorithm == "ECDSA-P256-SHA256"
    strict = Policy(use="ML-DSA-65")
    with pytest.raises(pqhybrid.PolicyViolation):
        pins.with_policy(strict).verify(b"m", key.sign(b"m"))
    with pytest.raises(pqhybrid.InvalidType):
        pins.add(pqhybrid.AgreementKey.generate("X25519"))


def test_files():
    sealed = RING.seal(b"secret")
    assert Keyring.parse(RING.to_bytes().decode(), POLICY).open(sealed) == b"secret"
    locked = RING.to_encrypted_bytes("password")
    assert Keyring.parse(locked, POLICY, password="password").open(sealed) == b"secret"
    with pytest.raises(pqhybrid.PasswordRequired):
        Keyring.parse(locked, POLICY)
    with pytest.raises(pqhybrid.InvalidType):
        pickle.dumps(RING)
