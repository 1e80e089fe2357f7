import copy
import hashlib
import pickle

import pqhybrid
import pytest
from pqhybrid import AgreementKey, DecapsulationKey, SigningKey, VerifyingKey

PRIVATE = {"kem": DecapsulationKey, "signature": SigningKey, "agreement": AgreementKey}
ONE_OF_EACH = ["X-Wing", "MLDSA65-Ed25519-SHA512", "ECDH-P256"]


def generate(name):
    return PRIVATE[pqhybrid.algorithm(name).kind].generate(name)


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_every_form_reads_back(name):
    key = generate(name)
    public = key.public_key()
    assert type(key).from_raw(name, key.to_raw()).public_key() == public
    assert type(public).from_raw(name, public.to_raw()) == public
    for data in (key.to_der(), key.to_pem(), key.to_pem().decode()):
        assert type(key).parse(data).public_key() == public
    for data in (public.to_der(), public.to_pem(), public.to_pem().decode()):
        assert type(public).parse(data) == public
    assert public.fingerprint() == hashlib.sha256(public.to_der()).digest()


def test_passwords():
    key = generate("Ed25519")
    pem = key.to_encrypted_pem("pässword")
    assert SigningKey.parse(pem, password="pässword".encode()).to_raw() == key.to_raw()
    assert SigningKey.parse(key.to_encrypted_der(b"x"), "x").to_raw() == key.to_raw()
    with pytest.raises(pqhybrid.PasswordRequired):
        SigningKey.parse(pem)
    with pytest.raises(pqhybrid.WrongPassword):
        SigningKey.parse(pem, password="password")
    for unset in ("", b"", None):
        with pytest.raises(pqhybrid.Error):
            key.to_encrypted_pem(unset)


def test_a_key_of_another_role_is_refused():
    key = generate("X-Wing")
    for attempt in (
        lambda: SigningKey.generate("X-Wing"),
        lambda: SigningKey.parse(key.to_pem()),
        lambda: VerifyingKey.parse(key.public_key().to_pem()),
        lambda: DecapsulationKey.parse(key.public_key().to_pem()),
    ):
        with pytest.raises(pqhybrid.WrongKind):
            attempt()
    with pytest.raises(pqhybrid.InvalidType, match="AgreementPublicKey, not EncapsulationKey"):
        generate("X25519").agree(key.public_key())


def test_tls_only_keys_have_no_files():
    key = generate("X25519MLKEM768")
    for export in (key.to_raw, key.to_pem, key.public_key().to_der):
        with pytest.raises(pqhybrid.Unsupported):
            export()


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_private_keys_do_not_leak_by_accident(name):
    key = generate(name)
    assert repr(key) == f"<pqhybrid.{type(key).__name__} {name}>"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(key, protocol)
    assert copy.copy(key) is copy.deepcopy([key])[0] is key


@pytest.mark.parametrize("name", [*ONE_OF_EACH, "X25519MLKEM768"])
def test_public_keys_are_values(name):
    public = generate(name).public_key()
    assert {public: 1}[pickle.loads(pickle.dumps(public))] == 1
    assert public != generate(name).public_key()


def test_encapsulation_is_a_named_tuple_that_hides_its_secret():
    key = generate("ML-KEM-768")
    secret, ciphertext = result = key.public_key().encapsulate()
    assert isinstance(result, pqhybrid.Encapsulation)
    assert (result.shared_secret, result.ciphertext) == (secret, ciphertext)
    assert key.decapsulate(ciphertext) == secret
    assert repr(secret) not in repr(result)
    with pytest.raises(pqhybrid.Error):
        key.decapsulate(ciphertext[:-1])
