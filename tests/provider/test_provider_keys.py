"""Keys, signatures and certificates through the `openssl` command, on every release."""

import base64
import ssl

import pytest
import support
from provider.hosts import COMPOSITES, ML_DSA, ML_KEM, RECOMMENDED, OpenSSL, pqhybrid

CONTEXT = ["-pkeyopt", "context-string:billing"]
CA_CONFIG = """
[ca]
default_ca = test
[test]
database = index.txt
certificate = root.pem
private_key = root.key
default_md = default
default_crl_days = 1
"""


@pytest.fixture(autouse=True)
def message(tmp_path):
    (tmp_path / "message").write_bytes(bytes(range(256)) * 100)
    (tmp_path / "other").write_bytes(b"another message")


def sign(openssl, key, *options):
    openssl("pkeyutl", "-sign", "-rawin", "-inkey", key, "-in", "message", "-out", "sig", *options)


def verifies(openssl, public, *options, message="message"):
    words = ["-verify", "-rawin", "-pubin", "-inkey", public, "-in", message, "-sigfile", "sig"]
    done = openssl("pkeyutl", *words, *options, check=False)
    assert "Signature Verifi" in done.stdout, done
    return done.returncode == 0


def public(openssl, key, *options):
    return openssl("pkey", "-in", key, "-pubout", *options).stdout


def key_pair(openssl, algorithm):
    openssl.key(algorithm, "key.pem")
    public(openssl, "key.pem", "-out", "public.pem")


@pytest.mark.parametrize("algorithm", [*ML_KEM, "X-Wing", *ML_DSA, *COMPOSITES])
def test_keys_are_written_read_and_shown(ours, algorithm):
    key_pair(ours, algorithm)
    ours("pkey", "-in", "key.pem", "-outform", "DER", "-out", "key.der")
    assert public(ours, "key.der", "-inform", "DER") == (ours.folder / "public.pem").read_text()
    text = ours("pkey", "-in", "key.pem", "-check", "-text", "-noout").stdout
    assert "Key is valid" in text and f"{algorithm} Private-Key:\n" in text
    text = ours("pkey", "-in", "key.pem", "-text_pub", "-noout").stdout
    # From 3.5 OpenSSL prints its own algorithms' keys, and has FIPS 203's name for this one.
    label = "ek" if algorithm in ML_KEM and ours.version >= (3, 5) else "pub"
    headings = [line for line in text.splitlines() if not line.startswith(" ")]
    assert headings == [f"{algorithm} Public-Key:", f"{label}:"]


@pytest.mark.parametrize(
    ("algorithm", "option", "cipher"),
    [
        ("ML-DSA-65", "-aes256", "aes-256-cbc"),
        (RECOMMENDED, "-aes256", "aes-256-cbc"),
        (RECOMMENDED, "-aes192", "aes-192-cbc"),
        (RECOMMENDED, "-des3", "des-ede3-cbc"),
        ("X-Wing", "-aes128", "aes-128-cbc"),
    ],
)
def test_keys_are_encrypted_with_the_cipher_asked_for(ours, algorithm, option, cipher):
    ours("genpkey", "-algorithm", algorithm, option, "-pass", "pass:secret", "-out", "key.pem")
    assert (ours.folder / "key.pem").read_text().startswith("-----BEGIN ENCRYPTED PRIVATE KEY")
    assert cipher in ours("asn1parse", "-in", "key.pem").stdout
    ours.refuses("pkey", "-in", "key.pem", "-passin", "pass:wrong")
    (ours.folder / "password").write_text("secret")
    read = pqhybrid("pubkey", "key.pem", "--password-file", "password", cwd=ours.folder)
    assert public(ours, "key.pem", "-passin", "pass:secret") == read.stdout


@pytest.mark.parametrize("algorithm", ["ML-DSA-65", RECOMMENDED])
def test_req_makes_an_encrypted_key(ours, algorithm):
    words = ["-newkey", algorithm, "-passout", "pass:secret", "-keyout", "key.pem"]
    request = ours("req", *words, "-subj", "/CN=test").stdout
    assert (ours.folder / "key.pem").read_text().startswith("-----BEGIN ENCRYPTED PRIVATE KEY")
    named = ours("req", "-verify", "-pubkey", "-noout", input=request).stdout
    assert public(ours, "key.pem", "-passin", "pass:secret") in named


@pytest.mark.parametrize(
    ("cipher", "password", "cause"),
    [
        ("-camellia256", "secret", "pkcs8 -topk8"),
        ("-aes-256-ecb", "secret", "pkcs8 -topk8"),
        ("-aes256", "", "empty"),
    ],
)
def test_encryption_that_cannot_be_honoured_writes_no_key(ours, cipher, password, cause):
    output = ours.refuses("genpkey", "-algorithm", RECOMMENDED, cipher, "-pass", f"pass:{password}")
    assert cause in output and "BEGIN" not in output


def test_pkcs8_gives_any_other_cipher(ours):
    key_pair(ours, RECOMMENDED)
    ours(
        *["pkcs8", "-topk8", "-v2", "camellia256", "-passout", "pass:secret"],
        *["-in", "key.pem", "-out", "locked.pem"],
    )
    assert public(ours, "locked.pem", "-passin", "pass:secret") == public(ours, "key.pem")


@pytest.mark.parametrize("algorithm", [*ML_DSA, *COMPOSITES])
def test_pkeyutl_signs_under_a_context(ours, algorithm):
    key_pair(ours, algorithm)
    sign(ours, "key.pem", *CONTEXT)
    assert verifies(ours, "public.pem", *CONTEXT)
    assert not verifies(ours, "public.pem")
    assert not verifies(ours, "public.pem", *CONTEXT, message="other")


def test_plain_signing_takes_its_input_as_the_message(ours):
    key_pair(ours, RECOMMENDED)
    ours("pkeyutl", "-sign", "-inkey", "key.pem", "-in", "other", "-out", "sig")
    ours("pkeyutl", "-verify", "-inkey", "key.pem", "-in", "other", "-sigfile", "sig")
    assert verifies(ours, "public.pem", message="other")


def test_pkcs12_holds_a_composite_key(ours):
    ours.chain(root=RECOMMENDED)
    words = ["-in", "root.pem", "-inkey", "root.key", "-out", "root.p12"]
    ours("pkcs12", "-export", *words, "-passout", "pass:secret")
    contents = ours("pkcs12", "-in", "root.p12", "-passin", "pass:secret", "-noenc").stdout
    assert (ours.folder / "root.key").read_text() in contents


def test_cms_signs_from_3_5_and_fails_cleanly_before(ours):
    ours.chain(root=RECOMMENDED)
    words = ["cms", "-sign", "-in", "other", "-signer", "root.pem", "-inkey", "root.key"]
    # libcrypto has no way to learn a digest for CMS from a key that signs without one.
    assert "no default digest" in ours.refuses(*words)
    words += ["-md", "sha512", "-out", "signed.cms"]
    if ours.version < (3, 5):
        assert "takes no digest" in ours.refuses(*words)
    else:
        ours(*words)
        ours("cms", "-verify", "-in", "signed.cms", "-CAfile", "root.pem", "-purpose", "any")


def test_req_passes_over_a_digest_option(ours):
    """It would not if the key named a digest, which is why CMS cannot be given a default."""
    ours.key(RECOMMENDED, "key.pem")
    ours("req", "-x509", "-sha256", "-key", "key.pem", "-subj", "/CN=test", "-out", "root.pem")
    ours("verify", "-check_ss_sig", "-CAfile", "root.pem", "root.pem")


def test_dgst_signs_as_pkeyutl_does(ours):
    key_pair(ours, RECOMMENDED)
    option = ["-sigopt", "context-string:billing"]
    ours("dgst", "-sign", "key.pem", *option, "-out", "sig", "message")
    assert verifies(ours, "public.pem", *CONTEXT)
    ours("dgst", "-verify", "public.pem", *option, "-signature", "sig", "message")
    ours.refuses("dgst", "-verify", "public.pem", "-signature", "sig", "message")


@pytest.mark.parametrize(
    "option", ["deterministic:1", "mu:1", "message-encoding:0", "context-string:" + "x" * 256]
)
def test_an_option_that_cannot_be_honoured_is_refused(ours, option):
    key_pair(ours, RECOMMENDED)
    words = ["pkeyutl", "-sign", "-rawin", "-inkey", "key.pem", "-in", "message", "-out", "sig"]
    assert option.split(":")[0].removesuffix("-string") in ours.refuses(*words, "-pkeyopt", option)


def test_a_digest_is_refused(ours):
    key_pair(ours, RECOMMENDED)
    for digest in ["-sha256", "-sha384"]:
        ours.refuses("dgst", digest, "-sign", "key.pem", "-out", "sig", "message")
    sign(ours, "key.pem")
    ours.refuses("dgst", "-sha256", "-verify", "public.pem", "-signature", "sig", "message")


@pytest.mark.parametrize("algorithm", [*ML_DSA, *COMPOSITES])
def test_a_ca_issues_and_revokes(ours, algorithm):
    ours.chain(root=algorithm, leaf=algorithm)
    verify = ["verify", "-auth_level", "2", "-check_ss_sig", "-CAfile", "root.pem"]
    ours(*verify, "leaf.pem")
    ours("x509", "-in", "leaf.pem", "-badsig", "-out", "damaged.pem")
    assert "signature failure" in ours.refuses(*verify, "damaged.pem")

    (ours.folder / "ca.cnf").write_text(CA_CONFIG)
    (ours.folder / "index.txt").touch()
    ours("ca", "-config", "ca.cnf", "-revoke", "leaf.pem")
    ours("ca", "-config", "ca.cnf", "-gencrl", "-out", "crl.pem")
    assert "revoked" in ours.refuses(*verify, "-crl_check", "-CRLfile", "crl.pem", "leaf.pem")


@pytest.mark.parametrize(("algorithm", "level"), [("ML-DSA-44", 3), ("ML-DSA-65", 4)])
def test_a_signature_is_rated_no_higher_than_it_is(ours, algorithm, level):
    ours.chain(root=algorithm, leaf="ML-DSA-87")
    ours("verify", "-auth_level", level, "-CAfile", "root.pem", "leaf.pem")
    refusal = ours.refuses("verify", "-auth_level", level + 1, "-CAfile", "root.pem", "leaf.pem")
    assert "too weak" in refusal


@pytest.mark.parametrize("algorithm", ML_DSA)
def test_ml_dsa_passes_to_native_openssl_and_back(ours, native, algorithm):
    for maker, taker in [(ours, native), (native, ours)]:
        maker.chain(root=algorithm, leaf=algorithm)
        taker("verify", "-auth_level", "2", "-check_ss_sig", "-CAfile", "root.pem", "leaf.pem")
        public(maker, "leaf.key", "-out", "public.pem")
        sign(taker, "leaf.key", *CONTEXT)
        assert verifies(maker, "public.pem", *CONTEXT)


@pytest.mark.parametrize("algorithm", ["ML-DSA-65", "ML-KEM-768"])
def test_a_seed_gives_the_native_key(ours, native, algorithm):
    seed = bytes(range(32 if "DSA" in algorithm else 64)).hex()
    words = ["genpkey", "-algorithm", algorithm, "-pkeyopt", f"hexseed:{seed}", "-out"]
    ours(*words, "ours.pem")
    native(*words, "native.pem")
    assert public(ours, "ours.pem") == public(native, "native.pem")
    assert public(native, "ours.pem") == public(ours, "native.pem")


def test_the_text_form_is_the_native_one(ours, native):
    ours.key("ML-DSA-44", "key.pem")
    words = ["pkey", "-in", "key.pem", "-text", "-noout"]
    assert "".join(ours(*words).stdout.split()) == "".join(native(*words).stdout.split())


@pytest.mark.parametrize("algorithm", [*ML_KEM, "X-Wing"])
def test_pkeyutl_encapsulates(native, algorithm):
    ours = OpenSSL(native.release, native.folder, prefer_ours=True)
    other = native if algorithm in ML_KEM else ours
    for sender, recipient in [(ours, other), (other, ours)]:
        key_pair(recipient, algorithm)
        sender("pkeyutl", "-encap", "-pubin", "-inkey", "public.pem", "-out", "ct", "-secret", "a")
        recipient("pkeyutl", "-decap", "-inkey", "key.pem", "-in", "ct", "-secret", "b")
        sent = (ours.folder / "a").read_bytes()
        assert len(sent) == 32 and sent == (ours.folder / "b").read_bytes()


def test_the_composite_vectors_verify(ours):
    vectors = support.vectors("composite/composite_sigs")
    assert {f"id-{name}" for name in COMPOSITES} <= {case["tcId"] for case in vectors["tests"]}
    context = ["-pkeyopt", f"hexcontext-string:{base64.b64decode(vectors['ctx']).hex()}"]
    (ours.folder / "message").write_bytes(base64.b64decode(vectors["m"]))
    for case in vectors["tests"]:
        certificate = ssl.DER_cert_to_PEM_cert(base64.b64decode(case["x5c"]))
        (ours.folder / "root.pem").write_text(certificate)
        ours("verify", "-check_ss_sig", "-no_check_time", "-CAfile", "root.pem", "root.pem")

        (ours.folder / "key.der").write_bytes(base64.b64decode(case["sk_pkcs8"]))
        ours("x509", "-in", "root.pem", "-pubkey", "-noout", "-out", "public.pem")
        assert public(ours, "key.der", "-inform", "DER") == (ours.folder / "public.pem").read_text()
        (ours.folder / "sig").write_bytes(base64.b64decode(case["sWithContext"]))
        assert verifies(ours, "public.pem", *context)


def test_the_drafts_example_keys_are_read_and_the_inconsistent_ones_refused(ours):
    examples = support.vectors("pkix/lamps_examples")
    keys = {name: pem for name, pem in examples.items() if "PRIVATE KEY" in pem}
    assert sum("bad-" in name for name in keys) == 7
    for name, pem in keys.items():
        done = ours("pkey", "-noout", input=pem, check=False)
        assert done.returncode == int("bad-" in name), (name, done.stderr)
