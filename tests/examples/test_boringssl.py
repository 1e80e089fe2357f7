"""libpqhybrid's static archive, linked beside BoringSSL."""

from pathlib import Path

import pytest
import support
from support import PEERS, ROOT, STAGE


def build(source, folder):
    boringssl = PEERS / "boringssl"
    if not (boringssl / "VERSION").exists():
        support.missing("BoringSSL (make peers)")
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{boringssl}/include", f"-I{STAGE}/include"]
    archives = [
        STAGE / "lib/libpqhybrid.a",
        boringssl / "lib/libssl.a",
        boringssl / "lib/libcrypto.a",
    ]
    support.run(
        "cc",
        *flags,
        source,
        "-o",
        folder / source.stem,
        *archives,
        "-lstdc++",
        "-lpthread",
        "-ldl",
        "-lm",
    )
    return folder / source.stem


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build(
        ROOT / "examples/boringssl/private_key_method.c", tmp_path_factory.mktemp("example")
    )


@pytest.fixture(scope="module")
def crossing(tmp_path_factory):
    return build(
        Path(__file__).with_name("boringssl_crossing.c"), tmp_path_factory.mktemp("crossing")
    )


def identity(folder, stem, algorithm):
    key, certificate = folder / f"{stem}.key", folder / f"{stem}.crt"
    support.run(STAGE / "bin/pqhybrid", "keygen", algorithm, "--output", key)
    openssl = support.peer_openssl("3.5") / "bin/openssl"
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    support.run(openssl, "req", "-x509", "-key", key, *name, "-out", certificate)
    return certificate, key


@pytest.mark.parametrize(
    ("algorithm", "scheme"),
    [
        ("ECDSA-P256-SHA256", "ecdsa_secp256r1_sha256"),
        ("Ed25519", "ed25519"),
        ("ML-DSA-65", "mldsa65"),
    ],
)
def test_we_sign_a_boringssl_handshake(example, tmp_path, algorithm, scheme):
    certificate, key = identity(tmp_path, "server", algorithm)
    assert (
        support.run(example, certificate, key).stdout
        == f"TLSv1.3, group X25519MLKEM768, signature {scheme}\n"
    )

    _, other_key = identity(tmp_path, "other", algorithm)
    refused = support.run(example, certificate, other_key, check=False)
    assert refused.returncode == 1 and "BAD_SIGNATURE" in refused.stderr


@pytest.mark.parametrize(
    "algorithm", ["ML-KEM-768", "ML-KEM-1024", "X-Wing", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
)
def test_keys_and_messages_cross_both_ways(crossing, algorithm):
    assert support.run(crossing, algorithm).stdout == "crossed\n"
