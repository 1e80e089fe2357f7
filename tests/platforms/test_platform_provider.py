"""The provider in Debian's OpenSSL 3.0, which has no post-quantum algorithm of its own."""

import functools

import pqhybrid
import pytest
from platforms.runners import RUNNABLE
from provider.hosts import background, free_port, wait_for_port
from support import run

pytestmark = pytest.mark.parametrize(
    "release",
    [target for target in RUNNABLE if target.has_provider],
    ids=lambda target: target.triple,
    indirect=True,
)


@pytest.fixture
def openssl(release, tmp_path, monkeypatch):
    """Under the configuration that the release's own command writes."""
    monkeypatch.chdir(tmp_path)
    run(release.command, "tls", "config", "--require-pq", "-o", "openssl.cnf")
    assert str(release.tree) in (tmp_path / "openssl.cnf").read_text()
    monkeypatch.setenv("OPENSSL_CONF", str(tmp_path / "openssl.cnf"))
    return lambda line, **options: release.run(release.runner.openssl, *line.split(), **options)


@pytest.mark.parametrize("name", ["ML-DSA-65", "MLDSA65-Ed25519-SHA512"])
def test_keys_and_signatures(openssl, name, tmp_path):
    (tmp_path / "message").write_bytes(b"message")
    openssl(f"genpkey -algorithm {name} -out key.pem")
    openssl("pkeyutl -sign -rawin -inkey key.pem -in message -out signature")
    public = pqhybrid.VerifyingKey.parse(openssl("pkey -in key.pem -pubout").stdout)
    assert public.algorithm.name == name
    public.verify(b"message", (tmp_path / "signature").read_bytes())


@pytest.mark.parametrize("group", ["X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024"])
def test_a_hybrid_handshake(release, openssl, group):
    openssl("req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem")
    port = free_port()
    serve = f"s_server -accept 127.0.0.1:{port} -www -quiet -cert cert.pem -key key.pem"
    connect = functools.partial(openssl, input="GET / HTTP/1.0\r\n\r\n", timeout=60)
    client = f"s_client -connect 127.0.0.1:{port} -CAfile cert.pem -verify_return_error -ign_eof"
    with background(release.argv(release.runner.openssl, *serve.split())) as server:
        wait_for_port(port, server)
        page = connect(f"{client} -ignore_unexpected_eof -groups {group}").stdout
        assert f"Shared groups: {group}\n" in page
        assert "handshake failure" in connect(f"{client} -groups X25519", check=False).stderr
