"""JWKs and OpenSSH files that we wrote, and files from other tools. Never regenerate them.

Each holds the key of the same name in keys/. Those in foreign/ hold ECDSA-P256-SHA256's, and were
written by OpenSSL 3.5 and ssh-keygen, with little work on the password so that they suit a fuzzer.
"""

import base64
from pathlib import Path

import pqhybrid
import pytest
import support
from jwcrypto import jwk

HERE = Path(__file__).parent
UNLOCK = ["--password-env", "P", "--no-password"]


def pq(*words, input=b""):
    return support.run(
        support.COMMAND, *words, input=input, text=False, env={"P": "golden password"}
    ).stdout


def stored(folder, pattern):
    paths = sorted((HERE / folder).glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def assert_same_bytes_both_ways(name, form, private, public):
    key = HERE / "keys" / f"{name}.pem"
    for command, file in [("convert", private), ("pubkey", public)]:
        assert pq(command, key, "--format", form) == file
        assert pq(command, input=file) == pq(command, key)


@stored("jwk", "*.jsonl")
def test_a_jwk_keeps_its_bytes(path):
    assert_same_bytes_both_ways(path.stem, "jwk", *path.read_bytes().splitlines(keepends=True))


@stored("openssh", "*.pub")
def test_an_openssh_key_keeps_its_bytes(path):
    private = path.with_suffix("").read_bytes()
    assert_same_bytes_both_ways(path.stem, "openssh", private, path.read_bytes())


def test_an_openssh_key_under_a_password_opens():
    opened = pq("convert", HERE / "openssh/encrypted", *UNLOCK)
    assert opened == pq("convert", HERE / "keys/Ed25519.pem")


@stored("foreign", "*.pem")
def test_a_file_from_another_tool_opens(path):
    file = path.read_bytes()
    if path.stem.startswith("pkcs12"):
        file = base64.b64decode(b"".join(file.splitlines()[1:-1]))
    is_plain = path.stem in ["explicit-curve", "pkcs12-unprotected", "with-certificate"]
    opened = pq("convert", *([] if is_plain else UNLOCK), input=file)
    assert opened == pq("convert", HERE / "keys/ECDSA-P256-SHA256.pem")


def test_a_jwk_set_keeps_its_bytes_and_jwcrypto_reads_it():
    names = ["ML-DSA-44", "ECDSA-P256-SHA256", "Ed25519", "RSA-PKCS15-SHA256"]
    ring = pqhybrid.Keyring(pqhybrid.Policy(accept=names))
    for name in names:
        ring = ring.add(pqhybrid.SigningKey.parse((HERE / "keys" / f"{name}.pem").read_bytes()))
    text = (HERE / "jwk/set.json").read_text()
    assert ring.to_jwks() + "\n" == text

    entries, theirs = pqhybrid.Keyring.parse(text, ring.policy).keys(), jwk.JWKSet.from_json(text)
    assert [entry.fingerprint() for entry in entries] == [entry.fingerprint() for entry in ring]
    for entry in entries:
        assert theirs.get_key(entry.kid).thumbprint() == entry.kid
