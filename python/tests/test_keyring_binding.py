import pickle
from datetime import datetime, timezone

import pqhybrid
import pytest
import support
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


def streamed(ring, signature, context=b"", **options):
    verifier = ring.verifier(context=context, **options)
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


def test_encryption_names_the_role_of_kem_keys():
    assert RING.primary("encryption") == RING.primary("kem") != RING.primary("signature")
    assert POLICY.algorithm("Encryption") == "X-Wing"
    assert (POLICY.used("encryption"), POLICY.accepted("encryption")) == (("X-Wing",), ())
    with pytest.raises(pqhybrid.InvalidInput, match="sealing"):
        RING.primary("sealing")


def test_any_algorithm_in_use_may_be_the_primary_and_new_keys_get_the_first():
    policy = Policy.parse('[encryption]\nuse = ["X-Wing", "DHKEM-X25519"]')
    assert policy == Policy(use=["X-Wing", "DHKEM-X25519"])
    assert policy.used("encryption") == ("X-Wing", "DHKEM-X25519")
    ring = Keyring.generate(Policy(use="DHKEM-X25519")).with_policy(policy)
    assert ring.open(ring.seal(b"secret")) == b"secret"
    assert ring.rotate().primary("encryption").algorithm == "X-Wing"


def test_one_role_rotates_alone():
    ring = RING.rotate("encryption")
    assert ring.primary("signature") == RING.primary("signature")
    assert ring.primary("encryption") not in RING


def test_a_ring_iterates_over_entries_that_are_values():
    stored = Keyring.parse(RING.to_bytes(), POLICY)
    assert list(stored) == RING.keys() and len({*stored, *RING}) == 2
    assert RING.verify(b"m", RING.sign(b"m")) == RING.primary("signature")
    assert RING.primary("signature") not in RING.public()
    assert Keyring(POLICY) and list(Keyring(POLICY)) == []


@pytest.mark.parametrize(
    "spell", [bytes, bytearray, bytes.hex, lambda raw: f"{raw.hex().upper()}\r\n"]
)
def test_a_fingerprint_picks_the_one_key_to_try(spell):
    signature, old = RING.sign(b"message"), RING.primary("signature").fingerprint()
    ring = RING.rotate()
    new = ring.primary("signature").fingerprint()
    assert ring.verify(b"message", signature, fingerprint=spell(old)).fingerprint() == old
    assert streamed(ring, signature, fingerprint=spell(old)).fingerprint() == old
    for broken, fingerprint, error in (
        (ring, new, pqhybrid.InvalidSignature),
        (ring.retire(spell(old)), old, pqhybrid.KeyNotFound),
        (ring.with_policy(Policy(use="Ed25519")), old, pqhybrid.PolicyViolation),
    ):
        with pytest.raises(error):
            broken.verify(b"message", signature, fingerprint=spell(fingerprint))
        with pytest.raises(error):
            streamed(broken, signature, fingerprint=spell(fingerprint))
    assert ring.promote(spell(old)).primary("signature").fingerprint() == old


@pytest.mark.parametrize("fingerprint", ["", b"", "ab" * 8, "a" * 63, "zz" * 32, "\ud800"])
def test_a_bad_fingerprint_never_means_any_key(fingerprint):
    with pytest.raises(pqhybrid.InvalidInput, match="fingerprint"):
        RING.verify(b"m", RING.sign(b"m"), fingerprint=fingerprint)


def test_labels_and_times_are_stored():
    key = pqhybrid.DecapsulationKey.generate("X-Wing")
    before = datetime.now(timezone.utc).replace(microsecond=0)
    ring = Keyring(POLICY).add(key.public_key(), label="2027 Q1 \N{KEY}")
    (entry,) = Keyring.parse(ring.to_bytes(), POLICY)
    assert (entry.label, entry.kid) == ("2027 Q1 \N{KEY}", None)
    assert before <= entry.created <= datetime.now(timezone.utc)
    (completed,) = ring.add(key)
    assert (completed.label, completed.has_private_key) == (entry.label, True)
    assert ring.with_label(entry.fingerprint(), "").keys()[0].label is None
    with pytest.raises(pqhybrid.InvalidInput):
        RING.add(key, label="two\nlines")


def test_an_old_ring_keeps_its_format_until_it_is_upgraded():
    old = Keyring.parse((support.ROOT / "tests/golden/keyring/plain.pem").read_bytes(), POLICY)
    assert (RING.format, old.format, old.rotate().format) == (2, 1, 1)
    upgraded = Keyring.parse(old.upgrade().to_bytes(), POLICY)
    assert upgraded.format == 2 and list(upgraded) == list(old)
    assert {entry.created for entry in upgraded} == {None}


def test_a_private_key_can_be_taken_out():
    for entry in RING:
        assert RING.export_private_key(entry.fingerprint()).public_key() == entry.public_key()
        with pytest.raises(pqhybrid.WrongKind):
            RING.public().export_private_key(entry.fingerprint())


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_only_a_public_ring_pickles(protocol):
    strict = Policy(use=["X-Wing", "ML-KEM-768"], accept="ML-DSA-44", require_post_quantum=True)
    for ring in (RING.public(), RING.public().with_policy(strict), Keyring(POLICY)):
        copied = pickle.loads(pickle.dumps(ring, protocol))
        assert (copied.keys(), copied.policy) == (ring.keys(), ring.policy)
    one_secret = RING.public().add(pqhybrid.DecapsulationKey.generate("X-Wing"))
    with pytest.raises(pqhybrid.InvalidType, match="private keys"):
        pickle.dumps(one_secret, protocol)
