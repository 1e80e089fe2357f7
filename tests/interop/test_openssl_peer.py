"""Keys, signatures and ciphertexts, both ways with OpenSSL's own implementations."""

import functools
from pathlib import Path

import native
import pqhybrid
import pytest
import support
from pqhybrid import AgreementKey, DecapsulationKey, SigningKey

MESSAGE = bytes(range(256)) * 300
PASSWORD = "correct horse"
CLASSES = {"kem": DecapsulationKey, "signature": SigningKey, "agreement": AgreementKey}

CURVES = {
    "ECDSA-P256-SHA256": "P-256",
    "ECDSA-P384-SHA384": "P-384",
    "ECDH-P256": "P-256",
    "ECDH-P384": "P-384",
    "DHKEM-P256": "P-256",
    "DHKEM-P384": "P-384",
}
LATTICES = [a.name for a in pqhybrid.algorithms() if a.name.startswith("ML-")]
HASH_BASED = [a.name for a in pqhybrid.algorithms() if a.name.startswith("SLH-DSA-")]
SHARED = [*LATTICES, *HASH_BASED, *CURVES, "Ed25519", "X25519", "DHKEM-X25519"]


def shared(kind=None):
    """The small SLH-DSA sets take seconds, so all of them but one count as slow."""
    slow = [name for name in HASH_BASED if name.endswith("s") and name != "SLH-DSA-SHA2-128s"]
    return [
        pytest.param(name, marks=[pytest.mark.slow] if name in slow else [])
        for name in SHARED
        if kind in (None, pqhybrid.algorithm(name).kind)
    ]


def private_class(name):
    return CLASSES[pqhybrid.algorithm(name).kind]


class OpenSSL:
    def __init__(self, prefix, folder):
        self.prefix, self.folder = prefix, folder
        self.files = 0

    def __call__(self, *words, check=True):
        """Runs the command; an argument that is bytes goes in as a file."""
        command = [self.file(word) if isinstance(word, bytes) else word for word in words]
        program = self.prefix / "bin" / "openssl"
        done = support.run(program, *command, text=False, check=check, input=b"")
        return done.stdout if check else done

    def file(self, data=b""):
        self.files += 1
        path = self.folder / str(self.files)
        path.write_bytes(data)
        return path

    def generate(self, name):
        if name in CURVES:
            return self("genpkey", "-algorithm", "EC", "-pkeyopt", f"group:{CURVES[name]}")
        return self("genpkey", "-algorithm", name.removeprefix("DHKEM-"))

    def public(self, key, *options):
        return self("pkey", "-in", key, "-pubout", "-outform", "DER", *options)


@pytest.fixture(params=["3.5", "4.0"])
def openssl(request, tmp_path):
    return OpenSSL(support.peer_openssl(request.param), tmp_path)


def signature_options(name):
    """OpenSSL's options, and the context that they stand for."""
    if name in CURVES:
        return ["-rawin", "-digest", name.rpartition("-")[2]], b""
    if pqhybrid.algorithm(name).takes_context:
        return ["-rawin", "-pkeyopt", "context-string:app"], b"app"
    return ["-rawin"], b""


def verified_by(openssl, public, message, signature):
    options, _ = signature_options(public.algorithm.name)
    key = ["-pubin", "-inkey", public.to_pem()]
    done = openssl(
        "pkeyutl", "-verify", *key, "-in", message, "-sigfile", signature, *options, check=False
    )
    return done.returncode == 0


@functools.cache
def our_signature(name):
    """Made once for all releases, because the small SLH-DSA sets take seconds."""
    key = SigningKey.generate(name)
    return key.public_key(), key.sign(MESSAGE, context=signature_options(name)[1])


@pytest.mark.parametrize("name", shared())
def test_our_key_files_load(openssl, name):
    key = private_class(name).generate(name)
    public = key.public_key()
    assert openssl.public(key.to_pem()) == public.to_der()
    assert openssl.public(key.to_der(), "-inform", "DER") == public.to_der()
    assert openssl("pkey", "-pubin", "-in", public.to_der(), "-inform", "DER") == public.to_pem()


@pytest.mark.parametrize("name", shared())
def test_their_key_files_load(openssl, name):
    pem = openssl.generate(name)
    spki = openssl.public(pem)
    for data in (pem, openssl("pkcs8", "-topk8", "-nocrypt", "-in", pem, "-outform", "DER")):
        key = private_class(name).parse(data)
        assert (key.algorithm, key.public_key().to_der()) == (name, spki)
    # With -text, a dump of the key follows the PEM block.
    for data in (spki, openssl("pkey", "-in", pem, "-pubout", "-text")):
        assert type(key.public_key()).parse(data) == key.public_key()


@pytest.mark.parametrize("form", ["seed-only", "seed-priv", "priv-only", "bare-seed"])
@pytest.mark.parametrize("name", LATTICES)
def test_each_form_of_a_lattice_key_loads(openssl, name, form):
    pem = openssl.generate(name)
    family = name[:6].lower()
    data = openssl("pkey", "-in", pem, "-provparam", f"{family}.output_formats={form}")
    key = private_class(name).parse(data)
    assert key.public_key().to_der() == openssl.public(pem)
    written = "priv-only" if form == "priv-only" else "seed-only"
    assert key.to_pem() == openssl(
        "pkey", "-in", pem, "-provparam", f"{family}.output_formats={written}"
    )
    if form == "priv-only":
        with pytest.raises(pqhybrid.Unsupported):
            key.to_raw()
    if isinstance(key, SigningKey):
        assert verified_by(openssl, key.public_key(), MESSAGE, key.sign(MESSAGE, b"app"))
    else:
        secret, ciphertext = key.public_key().encapsulate()
        assert key.decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", CURVES)
def test_each_form_of_an_ec_key_loads(openssl, name):
    pem = openssl("ecparam", "-genkey", "-name", CURVES[name])
    assert b"EC PARAMETERS" in pem
    public = private_class(name).parse(pem).public_key()
    assert public.to_der() == openssl.public(pem)
    for options in (["-outform", "DER"], ["-no_public"], ["-conv_form", "compressed"]):
        assert private_class(name).parse(openssl("ec", "-in", pem, *options)).public_key() == public
    assert type(public).parse(openssl.public(pem, "-ec_conv_form", "compressed")) == public


@pytest.mark.parametrize("name", ["ML-DSA-65", "ML-KEM-768", "ECDSA-P256-SHA256"])
def test_encrypted_keys_cross(openssl, name):
    key = private_class(name).generate(name)
    unlock = ["-passin", f"pass:{PASSWORD}"]
    assert openssl.public(key.to_encrypted_pem(PASSWORD), *unlock) == key.public_key().to_der()
    der = key.to_encrypted_der(PASSWORD)
    assert openssl.public(der, "-inform", "DER", *unlock) == key.public_key().to_der()
    theirs = openssl("pkey", "-in", key.to_pem(), "-aes256", "-passout", f"pass:{PASSWORD}")
    assert private_class(name).parse(theirs, PASSWORD).to_raw() == key.to_raw()


@pytest.mark.parametrize(
    "options",
    [
        "-outform DER",
        "-v2 aes-128-cbc -v2prf hmacWithSHA1",
        "-v2 aes-192-cbc -v2prf hmacWithSHA512",
        "-v2 des3",
        "-scrypt",
    ],
)
def test_each_password_scheme_loads(openssl, options):
    key = SigningKey.generate("ML-DSA-44")
    lock = ["-passout", f"pass:{PASSWORD}", *options.split()]
    data = openssl("pkcs8", "-topk8", "-in", key.to_pem(), *lock)
    assert SigningKey.parse(data, PASSWORD).to_raw() == key.to_raw()
    with pytest.raises(pqhybrid.WrongPassword):
        SigningKey.parse(data, "wrong")


@pytest.mark.parametrize("name", ["ML-DSA-65", "Ed25519", "ECDSA-P384-SHA384", "SLH-DSA-SHA2-128f"])
def test_the_key_of_a_certificate_loads(openssl, name):
    key = SigningKey.generate(name)
    for form in ("PEM", "DER"):
        request = ["-key", key.to_pem(), "-subj", "/CN=test", "-outform", form]
        assert pqhybrid.VerifyingKey.parse(openssl("req", "-x509", *request)) == key.public_key()


@pytest.mark.parametrize(
    ("options", "named"),
    [("RSA -pkeyopt bits:1024", "RSA"), ("EC -pkeyopt group:secp256k1", "secp256k1")],
)
def test_a_key_that_we_lack_is_named(openssl, options, named):
    pem = openssl("genpkey", "-algorithm", *options.split())
    with pytest.raises(pqhybrid.Error, match=named):
        SigningKey.parse(pem)
    with pytest.raises(pqhybrid.Error, match=named):
        pqhybrid.VerifyingKey.parse(openssl.public(pem))


@pytest.mark.parametrize("name", shared("signature"))
def test_signatures_cross(openssl, name):
    public, signature = our_signature(name)
    assert verified_by(openssl, public, MESSAGE, signature)
    assert not verified_by(openssl, public, MESSAGE + b"!", signature)

    pem = openssl.generate(name)
    options, context = signature_options(name)
    signature = openssl("pkeyutl", "-sign", "-inkey", pem, "-in", MESSAGE, *options)
    public = pqhybrid.VerifyingKey.parse(openssl.public(pem))
    public.verify(MESSAGE, signature, context)
    with pytest.raises(pqhybrid.InvalidSignature):
        public.verify(MESSAGE + b"!", signature, context)


@pytest.mark.parametrize("name", [name for name in SHARED if pqhybrid.algorithm(name).can_stream])
def test_streamed_signatures_cross(openssl, name):
    key = SigningKey.generate(name)
    options, context = signature_options(name)
    signer, verifier = key.signer(context), key.public_key().verifier(context)
    for start in range(0, len(MESSAGE), 1000):
        signer.update(MESSAGE[start : start + 1000])
        verifier.update(MESSAGE[start : start + 1000])
    assert verified_by(openssl, key.public_key(), MESSAGE, signer.finish())
    verifier.verify(openssl("pkeyutl", "-sign", "-inkey", key.to_pem(), "-in", MESSAGE, *options))


@pytest.mark.parametrize("name", shared("kem"))
def test_encapsulations_cross(openssl, name):
    options = ["-kemop", "DHKEM"] if name.startswith("DHKEM") else []
    key, secret_file = DecapsulationKey.generate(name), openssl.file()
    public = ["-pubin", "-inkey", key.public_key().to_pem()]
    ciphertext = openssl("pkeyutl", "-encap", *public, "-secret", secret_file, *options)
    assert key.decapsulate(ciphertext) == secret_file.read_bytes()

    pem = openssl.generate(name)
    secret, ciphertext = pqhybrid.EncapsulationKey.parse(openssl.public(pem)).encapsulate()
    openssl("pkeyutl", "-decap", "-inkey", pem, "-in", ciphertext, "-secret", secret_file, *options)
    assert secret_file.read_bytes() == secret


@pytest.mark.parametrize("name", shared("agreement"))
def test_agreement_crosses(openssl, name):
    ours, theirs = AgreementKey.generate(name), openssl.generate(name)
    secret = openssl("pkeyutl", "-derive", "-inkey", theirs, "-peerkey", ours.public_key().to_pem())
    assert ours.agree(pqhybrid.AgreementPublicKey.parse(openssl.public(theirs))) == secret


def test_tls_hybrids_cross(openssl):
    """They have no key files, so a C program meets libcrypto in one process."""
    include, lib = openssl.prefix / "include", openssl.prefix / "lib"
    program = native.compile_c(
        openssl.folder / "groups",
        Path(__file__).with_name("openssl_groups.c"),
        *[f"-I{include}", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lcrypto"],
    )
    names = [a.name for a in pqhybrid.algorithms() if a.tls_only and a.status != "legacy"]
    assert len(names) >= 3
    assert support.run(program, *names).stdout.split() == names
