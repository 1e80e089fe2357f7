"""JSON Web Keys, OpenSSH keys and a named algorithm, as the binding passes them on."""

import json

import pqhybrid
import pytest
import support
from jwcrypto import jwk
from pqhybrid import AgreementKey, DecapsulationKey, Keyring, Policy, SigningKey, VerifyingKey


@pytest.mark.parametrize(
    ("role", "name"),
    [(SigningKey, "ML-DSA-65"), (DecapsulationKey, "DHKEM-X25519"), (AgreementKey, "ECDH-P256")],
)
def test_a_jwk_is_text_that_jwcrypto_reads_and_writes(role, name):
    key = role.generate(name)
    public = key.public_key()
    assert isinstance(key.to_jwk(), str) and isinstance(public.to_jwk(), str)
    theirs = jwk.JWK.from_json(key.to_jwk())
    assert role.parse(theirs.export_private()).to_raw() == key.to_raw()
    assert type(public).parse(theirs.export_public()) == public
    assert not jwk.JWK.from_json(public.to_jwk()).has_private
    assert type(public).parse(public.to_jwk()) == public


def test_ssh_keygen_reads_our_files_and_we_read_its_answer(tmp_path):
    key, path = SigningKey.generate("Ed25519"), tmp_path / "id"
    path.touch(mode=0o600)
    for data, password in (
        (key.to_openssh(), ""),
        (key.to_encrypted_openssh("pässword"), "pässword"),
    ):
        path.write_bytes(data)
        line = support.run(support.program("ssh-keygen"), "-y", "-P", password, "-f", path).stdout
        assert line.split() == key.public_key().to_openssh().decode().split()
        assert VerifyingKey.parse(line) == key.public_key()
        assert SigningKey.parse(data, password or None).to_raw() == key.to_raw()
    with pytest.raises(pqhybrid.PasswordRequired):
        SigningKey.parse(path.read_bytes())
    with pytest.raises(pqhybrid.InvalidInput):
        key.to_encrypted_openssh("")


def test_an_algorithm_without_such_a_form_is_refused():
    key = SigningKey.generate("Ed25519-Dilithium2")
    public = key.public_key()
    for export in (key.to_jwk, key.to_openssh, public.to_jwk, public.to_openssh):
        with pytest.raises(pqhybrid.Unsupported):
            export()


def test_a_named_algorithm_must_be_the_files():
    key = SigningKey.generate("ECDSA-P256-SHA256")
    locked, public = key.to_encrypted_pem("password"), key.public_key().to_pem()
    assert SigningKey.parse(locked, "password", algorithm=key.algorithm).to_raw() == key.to_raw()
    assert VerifyingKey.parse(public, algorithm="ecdsa-p256-sha256") == key.public_key()
    for name, error in (
        ("ECDSA-P384-SHA384", pqhybrid.WrongKind),
        ("ECDH-P256", pqhybrid.WrongKind),
        ("", pqhybrid.UnknownAlgorithm),
    ):
        with pytest.raises(error):
            SigningKey.parse(key.to_pem(), algorithm=name)
        with pytest.raises(error):
            VerifyingKey.parse(public, algorithm=name)


def test_a_ring_is_published_and_read_as_a_jwk_set():
    policy = Policy(use=["ML-DSA-44", "X-Wing"])
    ring = Keyring.generate(policy)
    (theirs,) = jwk.JWKSet.from_json(ring.to_jwks())
    assert not theirs.has_private and theirs["kid"] == theirs.thumbprint()

    published = json.dumps({"keys": [{**theirs.export_public(as_dict=True), "kid": "2027-1"}]})
    pins = Keyring.parse(published, policy)
    assert pins.verify(b"m", ring.sign(b"m")).kid == "2027-1"
    assert [key["kid"] for key in json.loads(pins.to_jwks())["keys"]] == ["2027-1"]
