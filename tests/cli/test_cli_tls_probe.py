"""tls probe, against servers that each test starts on loopback."""

import contextlib
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import support

HYBRIDS = ["X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024"]

PYTHON_SERVER = """
import contextlib, socket, ssl
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("cert.pem", "key.pem")
context.set_ciphers("DEFAULT")
listener = socket.create_server(("127.0.0.1", 0))
print("ACCEPT 127.0.0.1:%d" % listener.getsockname()[1], flush=True)
while True:
    with contextlib.suppress(OSError):
        context.wrap_socket(listener.accept()[0], server_side=True).close()
"""


@pytest.fixture
def start(pq, openssl):
    """Starts a server under a configuration, and gives its address."""
    openssl("req -x509 -newkey rsa:2048 -noenc -subj /CN=test -keyout key.pem -out cert.pem")
    servers = []

    def start(argv, config="/dev/null"):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        servers.append(subprocess.Popen(argv, env={"OPENSSL_CONF": config}, **pipes))
        for line in servers[-1].stdout:
            if found := re.match(r"ACCEPT (127\.0\.0\.1:\d+)", line):
                return found[1]
        pytest.fail("the server did not start")

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def s_server(options="", version=None):
    program = (
        support.peer_openssl(version) / "bin/openssl" if version else support.program("openssl")
    )
    common = "s_server -accept 127.0.0.1:0 -www -cert cert.pem -key key.pem"
    return [program, *common.split(), *options.split()]


@contextlib.contextmanager
def plain_server(answer):
    """Not TLS: it sends `answer` to each client and stays connected."""
    clients = []

    def serve():
        with contextlib.suppress(OSError):
            while True:
                clients.append(listener.accept()[0])
                clients[-1].sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
            for client in clients:
                client.close()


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
    pq("tls config -o openssl.cnf")
    found = pq.json("tls probe", start(s_server(), "openssl.cnf"))
    assert (found["hybrid_groups"], found["preferred_group"]) == (HYBRIDS, HYBRIDS[0])
    assert found["classical"] is found["tls12"] is True


@pytest.mark.parametrize("server", ["s_server", "python"])
def test_require_pq_leaves_nothing_classical(pq, start, server):
    pq("tls config --require-pq -o openssl.cnf")
    argv = s_server() if server == "s_server" else [sys.executable, "-c", PYTHON_SERVER]
    found = pq.json("tls probe --require-pq", start(argv, "openssl.cnf"))
    assert (found["hybrid_groups"], found["classical"]) == (HYBRIDS, False)


def test_a_dropped_connection_is_no_refusal(pq, start):
    pq("tls config --require-pq -o openssl.cnf")
    busy_at_first = PYTHON_SERVER.replace("while True", "listener.accept()[0].close()\nwhile True")
    address = start([sys.executable, "-c", busy_at_first], "openssl.cnf")
    found = pq.json("tls probe --require-pq", address, status=1)
    assert (found["hybrid_groups"], found["classical"]) == (HYBRIDS, None)


def test_a_legacy_group(pq, start):
    config = pq("tls config").stdout.decode()
    config = config.replace("module =", "extra-algorithms = X25519Kyber768Draft00\nmodule =")
    Path("openssl.cnf").write_text(config)
    address = start(s_server("-groups X25519Kyber768Draft00"), "openssl.cnf")
    assert pq.json("tls probe", address)["hybrid_groups"] == ["X25519Kyber768Draft00"]


@pytest.mark.parametrize(
    "options",
    [
        "-groups X25519MLKEM768 -cipher kRSA",
        "-groups X25519MLKEM768 -cipher DHE-RSA-AES128-GCM-SHA256",
        "-groups X25519MLKEM768 -cipher AES128-CCM",
        "-groups X25519MLKEM768 -cipher CAMELLIA256-SHA",
        "-groups X25519MLKEM768 -cipher ARIA128-GCM-SHA256",
        "-groups X25519MLKEM768:brainpoolP256r1tls13 -tls1_3",
        "-groups X25519MLKEM768:X448 -tls1_3",
        "-groups X25519MLKEM768:ffdhe3072 -tls1_3",
    ],
)
def test_classical_exchanges_that_rustls_lacks_are_seen(pq, start, options):
    found = pq.json("tls probe", start(s_server(options, "3.5")))
    assert (found["classical"], found["tls12"]) == (True, "-tls1_3" not in options)


def test_a_server_that_wants_a_client_certificate(pq, start):
    found = pq.json("tls probe", start(s_server("-Verify 1", "3.5")))
    assert found["post_quantum"] is found["tls12"] is True


@pytest.mark.parametrize(("options", "version"), [("", "TLSv1.3"), ("-tls1_2", "TLSv1.2")])
def test_a_classical_server_exits_1(pq, start, options, version):
    found = pq.json("tls probe", start(s_server(f"-groups X25519 {options}")), status=1)
    assert (found["version"], found["hybrid_groups"], found["classical"]) == (version, [], True)


def test_servers_that_are_not_tls(pq):
    with plain_server(b"") as address:
        assert "timed out" in pq.fails(1, "tls probe --timeout 0.3", address)
    with plain_server(b"HTTP/1.1 400 Bad Request\r\n\r\n") as address:
        assert "no TLS" in pq.json("tls probe", address, status=1)["error"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "cannot connect" in pq.fails(1, "tls probe", f"127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("target", ["127.0.0.1", ":1", "127.0.0.1:65536", "https://127.0.0.1"])
def test_the_target_needs_a_host_and_a_port(pq, target):
    assert "host and a port" in pq.fails(2, "tls probe", target)
