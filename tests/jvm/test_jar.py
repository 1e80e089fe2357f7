"""The jar, installed and used as the manual says, by a Maven project outside the checkout."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import native
import pqhybrid
import pytest
import support
from cryptography.hazmat.primitives import hashes, hpke, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, x25519
from jwcrypto import jwk

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
MANUAL = (support.ROOT / "docs" / "jvm.md").read_text()
CLASSPATH_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
# So that the test never replaces a jar that the developer has installed.
TEST_VERSION = "0-test"


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def block(language):
    (only,) = blocks(language)
    return only


# The manual's programs, by the name of the class that runs each.
KOTLIN = {f"Example{number}Kt": code for number, code in enumerate(blocks("kotlin"))}
JAVA = {re.search(r"public class (\w+)", code)[1]: code for code in blocks("java")}
NEED_A_PEER = ["Example0Kt", "Exchange"]


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    work = tmp_path_factory.mktemp("jvm")
    maven = [support.program("mvn"), "--batch-mode", "--quiet"]
    profile = support.STAGE.name.removeprefix("stage-")
    make = ["make", "jar", f"PROFILE={profile}", f"DIST={work}/dist"]
    support.run(*make, cwd=support.ROOT, timeout=3600)
    install = block("sh").split()[1:]
    support.run(*maven, *install, f"-Dversion={TEST_VERSION}", cwd=work)

    project = shutil.copytree(HERE / "consumer", work / "project")
    pom = project / "pom.xml"
    dependency = block("xml").replace(f">{pqhybrid.__version__}<", f">{TEST_VERSION}<")
    pom.write_text(pom.read_text().replace("<!-- DEPENDENCY -->", dependency))
    for main, code in KOTLIN.items():
        (project / "src" / f"{main.removesuffix('Kt')}.kt").write_text(code)
    for main, code in JAVA.items():
        (project / "src" / f"{main}.java").write_text(code)
    support.run(*maven, "compile", CLASSPATH_GOAL, "-Dmdep.outputFile=classpath", cwd=project)
    classpath = f"{project}/target/classes:{(project / 'classpath').read_text()}"

    def run(*arguments, env=None, **options):
        # With no library path, only the native library inside the jar can be found.
        command = [support.program("java"), "-cp", classpath, *arguments]
        return support.run(*command, env={"LD_LIBRARY_PATH": "", **(env or {})}, **options)

    return run


@pytest.fixture(scope="module")
def go_peer(tmp_path_factory):
    peer = tmp_path_factory.mktemp("go") / "peer"
    native.go("build", "-buildvcs=false", "-o", peer, cwd=HERE / "gopeer")
    return peer


@pytest.mark.parametrize("main", NEED_A_PEER, ids=["kotlin", "java"])
def test_it_verifies_python_and_agrees_with_go(java, go_peer, tmp_path, main):
    key = pqhybrid.SigningKey.generate("MLDSA65-Ed25519-SHA512")
    (tmp_path / "signer.pem").write_bytes(key.public_key().to_pem())
    (tmp_path / "message").write_bytes(b"from Python")
    (tmp_path / "signature").write_bytes(key.sign(b"from Python"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([go_peer], cwd=tmp_path, text=True, **pipes) as go:
        assert go.stdout.readline() == "ready\n"
        secret = java(main, cwd=tmp_path).stdout
        assert re.fullmatch("[0-9a-f]{64}\n", secret)
        assert go.communicate("\n")[0] == secret

    (tmp_path / "message").write_bytes(b"from someone else")
    refused = java(main, cwd=tmp_path, check=False)
    assert refused.returncode != 0
    assert "InvalidSignature" in refused.stderr


@pytest.mark.parametrize("main", [main for main in KOTLIN | JAVA if main not in NEED_A_PEER])
def test_the_manuals_other_programs_run(java, tmp_path, main):
    (tmp_path / "policy.toml").write_text(block("toml"))
    assert java(main, cwd=tmp_path).stderr == ""


def test_the_api(java):
    """Add a line for each new thing. A released line never changes: Java has no default
    arguments, so even an optional parameter needs a new method."""
    assert sorted(java("checks.ChecksKt", "api").stdout.splitlines()) == sorted(
        (HERE / "interface.txt").read_text().splitlines()
    )


def test_every_algorithm_works(java):
    names = java("checks.ChecksKt", "registry").stdout.split()
    assert names == [row.name for row in pqhybrid.algorithms()]


@pytest.mark.parametrize(
    "check", ["mistakes", "threads", "hpke", "policies", "rotation", "entries"]
)
def test_kotlin_check(java, check):
    assert java("checks.ChecksKt", check).stderr == ""


def test_a_panic_and_a_failing_generator_are_exceptions(java, tmp_path):
    assert "panicked" in java("checks.ChecksKt", "faults", env=native.broken_host(tmp_path)).stderr


def test_abe_from_python_decrypts(java, tmp_path):
    public, master = pqhybrid.abe.setup()
    (tmp_path / "key").write_bytes(master.issue({"country": "NL"}).to_bytes())
    (tmp_path / "allowed").write_bytes(public.encrypt("country: NL", b"for NL"))
    (tmp_path / "denied").write_bytes(public.encrypt("country: US", b"for US"))
    assert java("checks.ChecksKt", "abe", cwd=tmp_path).stdout == "for NL"


def public_pem(key):
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.PEM, form)


def private_pem(key):
    form = serialization.PrivateFormat.PKCS8
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())


def test_hpke_goes_both_ways_with_cryptography(java, tmp_path):
    key = x25519.X25519PrivateKey.generate()
    suites = {
        "default": (hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM, b""),
        "chosen": (hpke.KDF.HKDF_SHA384, hpke.AEAD.CHACHA20_POLY1305, b"info"),
    }
    (tmp_path / "key").write_bytes(private_pem(key))
    for name, (kdf, aead, info) in suites.items():
        suite = hpke.Suite(hpke.KEM.X25519, kdf, aead)
        (tmp_path / name).write_bytes(suite.encrypt(b"abc", key.public_key(), info=info))
    java("checks.ChecksKt", "hpkePeer", cwd=tmp_path)
    for name, (kdf, aead, info) in suites.items():
        suite = hpke.Suite(hpke.KEM.X25519, kdf, aead)
        assert suite.decrypt((tmp_path / name).read_bytes(), key, info=info) == b"cba"


def test_it_agrees_with_cryptography(java, tmp_path):
    key = ec.generate_private_key(ec.SECP384R1())
    (tmp_path / "peer").write_bytes(public_pem(key))
    java("checks.ChecksKt", "agreementPeer", cwd=tmp_path)
    theirs = serialization.load_pem_public_key((tmp_path / "public").read_bytes())
    assert key.exchange(ec.ECDH(), theirs) == (tmp_path / "secret").read_bytes()


def test_it_shares_a_keyring_with_python(java, tmp_path):
    policy = pqhybrid.Policy.parse(block("toml"))
    ring = pqhybrid.Keyring.generate(policy)
    (tmp_path / "policy.toml").write_text(block("toml"))
    (tmp_path / "ring").write_bytes(ring.to_encrypted_bytes("password"))
    (tmp_path / "sealed").write_bytes(ring.seal(b"secret", aad=b"a message"))
    (tmp_path / "signature").write_bytes(ring.sign(b"a message"))
    java("checks.ChecksKt", "keyringPeer", cwd=tmp_path)
    rotated = pqhybrid.Keyring.parse((tmp_path / "ring").read_bytes(), policy, "password")
    rotated = rotated.retire(ring.primary("kem").fingerprint())
    assert rotated.open((tmp_path / "sealed").read_bytes(), aad=b"a message") == b"secret"
    assert rotated.verify(b"a message", (tmp_path / "signature").read_bytes()).state == "primary"


def test_it_reads_and_upgrades_a_ring_of_the_first_release(java):
    golden = support.ROOT / "tests" / "golden" / "keyring"
    assert java("checks.ChecksKt", "oldRing", cwd=golden).stderr == ""


def test_keys_go_both_ways_with_ssh_keygen_and_jwcrypto(java, tmp_path):
    def keygen(*arguments):
        return support.run(support.program("ssh-keygen"), *arguments, cwd=tmp_path).stdout

    keygen("-t", "ed25519", "-N", "password", "-C", "", "-f", "id")
    theirs = jwk.JWK.generate(kty="EC", crv="P-256", kid="theirs")
    (tmp_path / "set").write_text(json.dumps({"keys": [theirs.export_public(as_dict=True)]}))
    java("checks.ChecksKt", "keyForms", cwd=tmp_path)

    line = (tmp_path / "id.pub").read_text()
    assert (tmp_path / "line").read_text().split() == line.split()
    for name, password in (("plain", ""), ("locked", "password")):
        (tmp_path / name).chmod(0o600)
        assert keygen("-y", "-P", password, "-f", name).split() == line.split()

    ours = jwk.JWK.from_pyca(serialization.load_ssh_public_key(line.encode()))
    for name, has_private in (("private.jwk", True), ("public.jwk", False)):
        key = jwk.JWK.from_json((tmp_path / name).read_text())
        assert (key.thumbprint(), key.has_private) == (ours.thumbprint(), has_private)
    published = jwk.JWKSet.from_json((tmp_path / "set").read_text())
    assert {key["kid"] for key in published} == {"theirs", ours.thumbprint()}
    assert not any(key.has_private for key in published)


def test_rsa_goes_both_ways_with_cryptography(java, tmp_path):
    key, sha256 = rsa.generate_private_key(65537, 2048), hashes.SHA256()
    paddings = {"pss": padding.PSS(padding.MGF1(sha256), 32), "pkcs15": padding.PKCS1v15()}
    (tmp_path / "key").write_bytes(private_pem(key))
    (tmp_path / "public").write_bytes(public_pem(key))
    (tmp_path / "pss").write_bytes(key.sign(b"a message", paddings["pss"], sha256))
    java("checks.ChecksKt", "rsa", cwd=tmp_path)
    for name, scheme in paddings.items():
        key.public_key().verify((tmp_path / name).read_bytes(), b"a message", scheme, sha256)
