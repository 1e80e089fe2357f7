"""tls probe, against servers that each test starts on loopback."""

import contextlib
import socket
import sys
from pathlib import Path

import pytest
from cli import probe_servers as servers
from cli.probe_servers import HYBRIDS, Hello, alert, mock, says

PYTHON_SERVER = """
import contextlib, socket, ssl
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("server.pem")
context.set_ciphers("DEFAULT")
listener = socket.create_server(("127.0.0.1", 0))
print("ACCEPT 127.0.0.1:%d" % listener.getsockname()[1], flush=True)
while True:
    with contextlib.suppress(OSError):
        context.wrap_socket(listener.accept()[0], server_side=True).close()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return servers.make_certificate(tmp_path_factory.mktemp("server")).parent


@pytest.fixture
def start(pq, folder):
    """Starts a server under a configuration, and gives its address."""
    with contextlib.ExitStack() as stack:
        yield lambda argv, config="/dev/null": stack.enter_context(
            servers.announcing(argv, Path(config).absolute(), folder)
        )


def s_server(options="", version=None, host="127.0.0.1"):
    line = f"s_server -accept {host}:0 -www -cert server.pem {options}"
    return [servers.openssl_program(version), *line.split()]


def test_native_groups_of_openssl_3_5(pq, start):
    address = start(s_server("-groups SecP384r1MLKEM1024:MLKEM512:X25519", "3.5"))
    found = pq.json("tls probe", address)
    assert found["version"] == "TLSv1.3"
    assert found["hybrid_groups"] == ["SecP384r1MLKEM1024"]
    assert found["pure_groups"] == ["MLKEM512"]
    assert (found["classical"], found["classical_group"]) == (True, "X25519")
    assert b"hybrid groups: SecP384r1MLKEM1024\n" in pq("tls probe", address).stdout
    pq("tls probe --require-pq", address, status=1)


def test_our_configuration(pq, start):
    pq.tls_config("-o openssl.cnf")
    found = pq.json("tls probe", start(s_server(), "openssl.cnf"))
    assert (found["hybrid_groups"], found["preferred_group"]) == (HYBRIDS, HYBRIDS[0])
    assert found["classical"] is found["tls12"] is True


@pytest.mark.parametrize("server", ["s_server", "python"])
def test_require_pq_leaves_nothing_classical(pq, start, server):
    pq.tls_config("--require-pq -o openssl.cnf")
    argv = s_server() if server == "s_server" else [sys.executable, "-c", PYTHON_SERVER]
    found = pq.json("tls probe --require-pq", start(argv, "openssl.cnf"))
    assert (found["hybrid_groups"], found["classical"]) == (HYBRIDS, False)


def test_a_dropped_connection_is_no_refusal(pq, start):
    pq.tls_config("--require-pq -o openssl.cnf")
    busy_at_first = PYTHON_SERVER.replace("while True", "listener.accept()[0].close()\nwhile True")
    address = start([sys.executable, "-c", busy_at_first], "openssl.cnf")
    found = pq.json("tls probe --require-pq", address, status=1)
    assert (found["hybrid_groups"], found["classical"]) == (HYBRIDS, None)


def test_a_legacy_group(pq, start):
    config = pq.tls_config()
    config = config.replace("module =", "extra-algorithms = X25519Kyber768Draft00\nmodule =")
    Path("openssl.cnf").write_text(config)
    address = start(s_server("-groups X25519Kyber768Draft00"), "openssl.cnf")
    assert pq.json("tls probe", address)["hybrid_groups"] == ["X25519Kyber768Draft00"]


@pytest.mark.parametrize(
    ("groups", "preferred", "with_x25519_share"),
    [
        ("X25519MLKEM768/X25519", "X25519MLKEM768", "X25519MLKEM768"),
        ("X25519MLKEM768:X25519", "X25519MLKEM768", "X25519"),
        ("X25519/X25519MLKEM768", "X25519", "X25519"),
    ],
)
def test_what_clients_get_from_a_server_that_takes_both(
    pq, start, groups, preferred, with_x25519_share
):
    address = start(s_server(f"-groups {groups}", "3.5"))
    found = pq.json("tls probe", address)
    assert (found["preferred_group"], found["x25519_share_group"]) == (preferred, with_x25519_share)
    assert (b"prefers X25519," in pq("tls probe", address).stderr) == (preferred == "X25519")


def test_sm2_and_sm4(pq, start, folder):
    servers.make_certificate(folder, "sm2", "SM2", "4.0")
    options = "-cert sm2.pem -groups X25519MLKEM768:curveSM2 -ciphersuites TLS_SM4_GCM_SM3"
    found = pq.json("tls probe", start(s_server(options, "4.0")))
    assert (found["hybrid_groups"], found["classical_group"]) == (HYBRIDS[:1], "curveSM2")


def test_a_server_that_wants_a_client_certificate(pq, start):
    found = pq.json("tls probe", start(s_server("-Verify 1", "3.5")))
    assert found["post_quantum"] is found["tls12"] is True


@pytest.mark.parametrize(("options", "version"), [("", "TLSv1.3"), ("-tls1_2", "TLSv1.2")])
def test_a_classical_server_exits_1(pq, start, options, version):
    found = pq.json("tls probe", start(s_server(f"-groups X25519 {options}")), status=1)
    assert (found["version"], found["hybrid_groups"], found["classical"]) == (version, [], True)


def test_the_name_that_is_asked_for(pq, start):
    options = "-servername a.test -servername_fatal -cert2 server.pem -key2 server.pem"
    address = start(s_server(options, "3.5"))
    for name in ["a.test", "a.test."]:
        assert pq.json("tls probe --servername", name, address)["unanswered"] == []
    assert "--servername" in pq.fails(1, "tls probe --servername b.test", address)
    assert "--servername" in pq.json("tls probe --servername", "a b", address, status=2)["error"]


def test_a_host_name_is_sent_and_an_address_is_not(pq):
    names = set()

    def serve(client):
        names.add(Hello(client).extensions.get(0, b"")[5:])
        client.sendall(alert(servers.PROTOCOL_VERSION))

    with mock(serve) as address:
        assert "refused every offer with protocol_version" in pq.fails(1, "tls probe", address)
        assert names == {b""}
        pq("tls probe --servername localhost", address, status=1)
        assert names == {b"", b"localhost"}


def test_an_ipv6_address(pq, start):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback address")
    address = start(s_server("", "3.5", "[::1]"))
    assert pq.json("tls probe", address)["address"] == address


def test_servers_that_are_not_tls(pq):
    with mock(servers.until_closed) as address:
        assert "timed out" in pq.fails(1, "tls probe --timeout 0.3", address)
    with mock(says(b"HTTP/1.1 400 Bad Request\r\n\r\n")) as address:
        error = pq.json("tls probe", address, status=1)["error"]
        assert "no TLS" in error and "plain HTTP" in error
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        found = pq.json("tls probe", f"127.0.0.1:{closed.getsockname()[1]}", status=1)
        assert "cannot connect" in found.pop("error")
        assert found == {"post_quantum": False, "verdict": "unknown"}


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("127.0.0.1", "such as localhost:443"),
        (":1", "such as localhost:443"),
        ("", "such as localhost:443"),
        ("127.0.0.1:65536", "such as localhost:443"),
        ("localhost:https", "such as localhost:443"),
        ("[::1]", "[::1]:443"),
        ("::1:443", "in brackets"),
        ("https://127.0.0.1", "not a URL: 127.0.0.1:443"),
        ("HTTPS://[::1]/", "not a URL: [::1]:443"),
        ("https://localhost:8443/a?b", "not a URL: localhost:8443"),
        ("smtp://localhost", "not a URL: --starttls smtp localhost:PORT"),
        ("postgresql://me:secret@localhost:5432/db", "URL: --starttls postgres localhost:5432"),
    ],
)
def test_the_target_needs_a_host_and_a_port(pq, target, advice):
    message = pq.fails(2, "tls probe", target)
    assert "host and a port" in message and advice in message and "secret" not in message
    assert advice in pq.json("tls probe", target, status=2)["error"]
