"""Keys, signatures and ciphertexts, both ways with pyca/cryptography in the same process."""

import hashlib

import cryptography.exceptions
import pqhybrid
import pytest
import support
from cryptography.hazmat.primitives import hashes, hpke, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, mlkem, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat
from pqhybrid import AgreementKey, DecapsulationKey, SigningKey

MESSAGE = b"the same bytes everywhere"
CLASSES = {"kem": DecapsulationKey, "signature": SigningKey, "agreement": AgreementKey}


def p256():
    return ec.generate_private_key(ec.SECP256R1())


def p384():
    return ec.generate_private_key(ec.SECP384R1())


GENERATORS = {
    "ML-KEM-768": mlkem.MLKEM768PrivateKey.generate,
    "ML-KEM-1024": mlkem.MLKEM1024PrivateKey.generate,
    "DHKEM-X25519": x25519.X25519PrivateKey.generate,
    "DHKEM-P256": p256,
    "DHKEM-P384": p384,
    "ML-DSA-44": mldsa.MLDSA44PrivateKey.generate,
    "ML-DSA-65": mldsa.MLDSA65PrivateKey.generate,
    "ML-DSA-87": mldsa.MLDSA87PrivateKey.generate,
    "Ed25519": ed25519.Ed25519PrivateKey.generate,
    "ECDSA-P256-SHA256": p256,
    "ECDSA-P384-SHA384": p384,
    "X25519": x25519.X25519PrivateKey.generate,
    "ECDH-P256": p256,
    "ECDH-P384": p384,
}
HPKE_KEMS = {
    "X-Wing": hpke.KEM.MLKEM768_X25519,
    "ML-KEM-768": hpke.KEM.MLKEM768,
    "ML-KEM-1024": hpke.KEM.MLKEM1024,
    "DHKEM-X25519": hpke.KEM.X25519,
    "DHKEM-P256": hpke.KEM.P256,
    "DHKEM-P384": hpke.KEM.P384,
}


def shared(kind):
    return [name for name in GENERATORS if pqhybrid.algorithm(name).kind == kind]


def private_class(name):
    return CLASSES[pqhybrid.algorithm(name).kind]


def spki(key):
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def their_public(key):
    return serialization.load_pem_public_key(key.public_key().to_pem())


@pytest.mark.parametrize("name", GENERATORS)
def test_key_files_cross(name):
    ours = private_class(name).generate(name)
    for loaded in (
        serialization.load_pem_private_key(ours.to_pem(), None),
        serialization.load_der_private_key(ours.to_der(), None),
        serialization.load_pem_private_key(ours.to_encrypted_pem("pw"), b"pw"),
    ):
        assert spki(loaded) == ours.public_key().to_der()

    theirs = GENERATORS[name]()
    plain, locked = serialization.NoEncryption(), serialization.BestAvailableEncryption(b"pw")
    forms = [(PrivateFormat.PKCS8, plain, None), (PrivateFormat.PKCS8, locked, "pw")]
    if isinstance(theirs, ec.EllipticCurvePrivateKey):
        forms.append((PrivateFormat.TraditionalOpenSSL, plain, None))
    for encoding in (Encoding.PEM, Encoding.DER):
        for form, encryption, password in forms:
            data = theirs.private_bytes(encoding, form, encryption)
            assert private_class(name).parse(data, password).public_key().to_der() == spki(theirs)


@pytest.mark.parametrize("name", ["ML-DSA-65", "ML-KEM-768"])
def test_a_default_key_of_openssl_loads_there_once_we_rewrite_it(name):
    openssl = support.peer_openssl("3.5") / "bin" / "openssl"
    key = private_class(name).parse(support.run(openssl, "genpkey", "-algorithm", name).stdout)
    assert spki(serialization.load_pem_private_key(key.to_pem(), None)) == key.public_key().to_der()


@pytest.mark.parametrize("name", shared("signature"))
def test_signatures_cross(name):
    context = b"app" if pqhybrid.algorithm(name).takes_context else b""
    options = [context] if context else []
    if name.startswith("ECDSA"):
        options = [ec.ECDSA(getattr(hashes, name.rpartition("-")[2])())]

    ours = SigningKey.generate(name)
    signature = ours.sign(MESSAGE, context)
    their_public(ours).verify(signature, MESSAGE, *options)
    with pytest.raises(cryptography.exceptions.InvalidSignature):
        their_public(ours).verify(signature, b"another", *options)

    theirs = GENERATORS[name]()
    signature, public = theirs.sign(MESSAGE, *options), pqhybrid.VerifyingKey.parse(spki(theirs))
    public.verify(MESSAGE, signature, context)
    with pytest.raises(pqhybrid.InvalidSignature):
        public.verify(b"another", signature, context)


@pytest.mark.parametrize("name", ["ML-KEM-768", "ML-KEM-1024"])
def test_encapsulations_cross(name):
    ours, theirs = DecapsulationKey.generate(name), GENERATORS[name]()
    secret, ciphertext = their_public(ours).encapsulate()
    assert ours.decapsulate(ciphertext) == secret
    secret, ciphertext = pqhybrid.EncapsulationKey.parse(spki(theirs)).encapsulate()
    assert theirs.decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", shared("agreement"))
def test_agreement_crosses(name):
    ours, theirs = AgreementKey.generate(name), GENERATORS[name]()
    options = [ec.ECDH()] if name.startswith("ECDH") else []
    secret = theirs.exchange(*options, their_public(ours))
    assert ours.agree(pqhybrid.AgreementPublicKey.parse(spki(theirs))) == secret


def their_private(key):
    if key.algorithm != "X-Wing":
        return serialization.load_der_private_key(key.to_der(), None)
    # They take X-Wing's halves, which its specification draws from the seed like this.
    halves = hashlib.shake_256(key.to_raw()).digest(96)
    return hpke.MLKEM768X25519PrivateKey(
        mlkem.MLKEM768PrivateKey.from_seed_bytes(halves[:64]),
        x25519.X25519PrivateKey.from_private_bytes(halves[64:]),
    )


@pytest.mark.parametrize("aead", ["AES-128-GCM", "AES-256-GCM", "ChaCha20-Poly1305"])
@pytest.mark.parametrize(
    "kdf", ["HKDF-SHA256", "HKDF-SHA384", "HKDF-SHA512", "SHAKE128", "SHAKE256"]
)
@pytest.mark.parametrize("name", HPKE_KEMS)
def test_hpke_crosses(name, kdf, aead):
    suite = hpke.Suite(
        HPKE_KEMS[name],
        getattr(hpke.KDF, kdf.replace("-", "_")),
        getattr(hpke.AEAD, aead.upper().replace("-", "_")),
    )
    options = {"info": b"info", "kdf": kdf, "aead": aead}
    ours = DecapsulationKey.generate(name)
    theirs = their_private(ours)
    sealed = pqhybrid.hpke.seal(ours.public_key(), MESSAGE, **options)
    assert suite.decrypt(sealed, theirs, info=b"info") == MESSAGE
    sealed = suite.encrypt(MESSAGE, theirs.public_key(), info=b"info")
    assert pqhybrid.hpke.open(ours, sealed, **options) == MESSAGE


def test_the_default_hpke_suite():
    ours = DecapsulationKey.generate("X-Wing")
    suite = hpke.Suite(hpke.KEM.MLKEM768_X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
    sealed = pqhybrid.hpke.seal(ours.public_key(), MESSAGE)
    assert suite.decrypt(sealed, their_private(ours)) == MESSAGE
