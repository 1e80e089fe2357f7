"""RSA, whose keys and signatures have no one size."""

import hashlib
import pickle

import pqhybrid
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from pqhybrid import Keyring, Policy, SigningKey, VerifyingKey

PADDINGS = {
    "RSA-PKCS15-SHA256": padding.PKCS1v15(),
    "RSA-PSS-SHA256": padding.PSS(padding.MGF1(hashes.SHA256()), salt_length=32),
}


@pytest.fixture(scope="module", params=[2048, 3072])
def theirs(request):
    return rsa.generate_private_key(65537, request.param)


def pem(key):
    form = serialization.PrivateFormat.PKCS8
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())


def test_an_ordinary_file_is_pkcs15(theirs):
    assert SigningKey.parse(pem(theirs)).algorithm == "RSA-PKCS15-SHA256"


@pytest.mark.parametrize("name", PADDINGS)
def test_signatures_go_both_ways_at_the_keys_own_size(theirs, name):
    key = SigningKey.parse(pem(theirs), algorithm=name)
    signer = key.signer()
    signer.update(b"m")
    ring = Keyring(Policy(use=name)).add(key).promote(key.public_key().fingerprint())
    ring = Keyring.parse(ring.to_bytes(), ring.policy)
    digest = hashlib.sha256(b"m").digest()
    for signature in (key.sign(b"m"), signer.finish(), key.sign_digest(digest), ring.sign(b"m")):
        assert len(signature) == theirs.key_size // 8 < key.algorithm.max_signature_len
        theirs.public_key().verify(signature, b"m", PADDINGS[name], hashes.SHA256())

    form = serialization.PublicFormat.SubjectPublicKeyInfo
    file = theirs.public_key().public_bytes(serialization.Encoding.DER, form)
    public = VerifyingKey.parse(file, algorithm=name)
    assert pickle.loads(pickle.dumps(public)) == key.public_key() == public
    assert SigningKey.from_raw(name, key.to_raw()).public_key() == public
    assert VerifyingKey.parse(public.to_pem()).algorithm == name
    for other, scheme in PADDINGS.items():
        signature = theirs.sign(b"m", scheme, hashes.SHA256())
        if other == name:
            public.verify(b"m", signature)
        else:
            with pytest.raises(pqhybrid.InvalidSignature):
                public.verify(b"m", signature)
