"""The manual's post-quantum certificate authority, and the clients that must still connect."""

import os
import re
from pathlib import Path

import pytest
import support
from provider import hello
from provider.hosts import OpenSSL, background, first_flight, printed_config

FATAL_HANDSHAKE_FAILURE = bytes([2, 40])
X25519MLKEM768 = 0x11EC


@pytest.fixture
def authority(release, tmp_path):
    """Each release under the printed configuration, after the manual's commands."""
    page = (support.ROOT / "docs" / "openssl.md").read_text()
    section = page.split("\n## A post-quantum certificate authority\n")[1].split("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    openssl = OpenSSL(release, tmp_path)
    openssl.env = printed_config(tmp_path)
    path = os.pathsep.join([str(Path(openssl.program).parent), os.environ["PATH"]])
    support.run("bash", "-euc", script, env={**openssl.env, "PATH": path}, cwd=tmp_path)
    return openssl


def test_every_client_connects_to_the_chain(authority, go):
    folder = authority.folder
    old = OpenSSL("system", folder, providers=["default"])
    with authority.server("-cert_chain", "issuer.pem") as port:
        assert go.connect(folder, port, trusting="issuer.pem")["group"] == X25519MLKEM768
        assert go.connect(folder, port, "-tls12", trusting="issuer.pem")["version"] == "TLS 1.2"
        assert "Verification: OK" in authority.connect(port)
        assert "Verification: OK" in old.connect(port, "-partial_chain", trusting="issuer.pem")
        # Neither takes the root's signature on trust.
        assert "unknown authority" in go.connect(folder, port)
        assert "Verification: OK" not in old.connect(port, check=False)


def test_gos_list_of_certificate_signatures_rules_out_a_leaf_from_the_root(authority, go):
    folder = authority.folder

    def start_go(port):
        return background([go.program, "connect", port, folder / "direct.pem"])

    with first_flight(start_go) as (_, from_go):
        pass

    with authority.server(certificate="direct.pem") as port:
        assert "Verification: OK" in authority.connect(port)
        assert "handshake failure" in go.connect(folder, port, trusting="direct.pem")
        assert hello.ask(port, from_go) == (hello.ALERT, FATAL_HANDSHAKE_FAILURE)
        kind, answer = hello.ask(port, hello.without(from_go, hello.CERTIFICATE_SIGNATURES))
        assert (kind, hello.key_share(answer)[0]) == (hello.HANDSHAKE, X25519MLKEM768)
