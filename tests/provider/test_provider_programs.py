"""Unmodified nginx, curl and Python on the system's OpenSSL, with only OPENSSL_CONF set."""

import base64
import contextlib
import hashlib
import json
import os
import re
import signal
import sys

import pytest
import support
from provider.hosts import (
    HYBRID_GROUPS,
    RECOMMENDED,
    USUAL_GROUPS,
    OpenSSL,
    background,
    free_port,
    printed_config,
    wait_for_port,
    wait_until,
)

X25519, X25519MLKEM768 = 0x001D, 0x11EC
CURL_TLS_FAILURES = (35, 60)
USUAL = "ssl_protocols TLSv1.2 TLSv1.3;"
ONLY_TLS_1_3 = "ssl_protocols TLSv1.3;"
STRICT = f"{ONLY_TLS_1_3} ssl_ecdh_curve {':'.join(HYBRID_GROUPS)};"
PYTHON = "/usr/bin/python3" if os.path.exists("/usr/bin/python3") else sys.executable
PYTHON_CLIENT = """
import http.client, ssl, sys
context = ssl.create_default_context(cafile="root.pem")
assert context.security_level >= 2
connection = http.client.HTTPSConnection("127.0.0.1", int(sys.argv[1]), context=context)
connection.request("GET", "/")
print(connection.getresponse().read().decode())
"""
PYTHON_SERVER = """
import http.server, ssl, sys
context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
context.load_cert_chain("leaf.pem", "leaf.key")
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), http.server.BaseHTTPRequestHandler)
server.socket = context.wrap_socket(server.socket, server_side=True)
server.serve_forever()
"""


@pytest.fixture
def env(tmp_path):
    return OpenSSL("system", tmp_path, groups=USUAL_GROUPS).env


@contextlib.contextmanager
def nginx(folder, env, settings=USUAL):
    port = free_port()
    site = f"""server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate leaf.pem; ssl_certificate_key leaf.key;
        {settings} return 200 "worker $pid";
    }}"""
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} {site} }}"
    )
    command = [support.program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with background(command, env) as master:
        wait_for_port(port, master)
        yield port, master


def curl(folder, env, port, *extra, **options):
    words = ["-q", "-sS", "--noproxy", "*", "--cacert", "root.pem", f"https://127.0.0.1:{port}/"]
    return support.run(support.program("curl"), *words, *extra, env=env, cwd=folder, **options)


def python(folder, env, port, **options):
    return support.run(PYTHON, "-c", PYTHON_CLIENT, port, env=env, cwd=folder, **options)


@pytest.mark.parametrize("client", [curl, python])
def test_go_and_openssl_3_5_see_the_hybrid_from(client, system, env, go):
    with go.server(system.folder) as port:
        seen = json.loads(client(system.folder, env, port).stdout)
        assert seen == {"group": X25519MLKEM768, "version": "TLS 1.3", "retried": False}
    native = OpenSSL("3.5", system.folder, providers=["default"], groups="X25519MLKEM768")
    with native.server() as port:
        assert "Shared groups: X25519MLKEM768\n" in client(system.folder, env, port).stdout


@pytest.mark.parametrize("client", [curl, python])
def test_a_hello_retry_request_is_answered_by(client, system, go):
    env = OpenSSL("system", system.folder, groups="SecP256r1MLKEM768:X25519MLKEM768").env
    with go.server(system.folder, f"-group={X25519MLKEM768}") as port:
        seen = json.loads(client(system.folder, env, port).stdout)
    assert (seen["group"], seen["retried"]) == (X25519MLKEM768, True)


def test_go_sees_the_hybrid_from_a_python_server(system, env, go):
    port = free_port()
    with background([PYTHON, "-c", PYTHON_SERVER, port], env, cwd=system.folder) as server:
        wait_for_port(port, server)
        assert go.connect(system.folder, port)["group"] == X25519MLKEM768


def test_nginx_serves_new_and_old_clients(system, env, go):
    folder = system.folder
    native = OpenSSL("3.5", folder, providers=["default"])
    with nginx(folder, env) as (port, _):
        assert go.connect(folder, port)["group"] == X25519MLKEM768
        assert go.connect(folder, port, "-split")["group"] == X25519MLKEM768
        assert go.connect(folder, port, f"-group={X25519}")["group"] == X25519
        assert go.connect(folder, port, "-tls12")["version"] == "TLS 1.2"
        assert "TLS1.3 group: X25519MLKEM768\n" in native.connect(port)

        retried = native.connect(port, "-msg", "-groups", "P-521:X25519MLKEM768")
        assert retried.count("ClientHello") == 2
        assert "TLS1.3 group: X25519MLKEM768\n" in retried


def test_nginx_keeps_the_hybrid_across_a_reload(system, env, go):
    with nginx(system.folder, env) as (port, master):
        for _ in range(2):
            old = curl(system.folder, env, port).stdout
            master.send_signal(signal.SIGHUP)
            wait_until(lambda old=old: not os.path.exists(f"/proc/{old.split()[1]}"), "the reload")
            assert curl(system.folder, env, port).stdout != old
            assert go.connect(system.folder, port)["group"] == X25519MLKEM768


def test_chromium_sees_the_hybrid_from_nginx(system, env):
    folder = system.folder
    system("pkey", "-in", "leaf.key", "-pubout", "-outform", "DER", "-out", "leaf.spki")
    pin = base64.b64encode(hashlib.sha256((folder / "leaf.spki").read_bytes()).digest()).decode()
    with nginx(folder, env) as (port, _):
        page = support.run(
            support.program("chromium"),
            *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"],
            *["--disable-background-networking", "--disable-component-update", "--disable-sync"],
            *["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            f"--user-data-dir={folder / 'profile'}",
            f"--ignore-certificate-errors-spki-list={pin}",
            f"--log-net-log={folder / 'net.json'}",
            *["--dump-dom", f"https://127.0.0.1:{port}/"],
            timeout=180,
        )
    assert "worker" in page.stdout
    groups = re.findall(r'"key_exchange_group":(\d+)', (folder / "net.json").read_text())
    assert set(groups) == {str(X25519MLKEM768)}


def test_the_printed_configuration_serves_everyone(system, go):
    with nginx(system.folder, printed_config(system.folder)) as (port, _):
        assert go.connect(system.folder, port)["group"] == X25519MLKEM768
        assert go.connect(system.folder, port, "-tls12")["version"] == "TLS 1.2"


@pytest.mark.parametrize("settings", [STRICT, ONLY_TLS_1_3])
def test_require_pq_refuses_classical_clients(system, go, settings):
    folder = system.folder
    with nginx(folder, printed_config(folder, "--require-pq"), settings) as (port, _):
        assert go.connect(folder, port)["group"] == X25519MLKEM768
        for classical in [X25519, 0x0017, 0x0018]:
            assert "handshake failure" in go.connect(folder, port, f"-group={classical}")
        assert "protocol version" in go.connect(folder, port, "-tls12")


@pytest.mark.parametrize("root", ["ML-DSA-44", "ML-DSA-87", RECOMMENDED])
def test_a_post_quantum_ca_is_accepted_at_security_level_2(root, env, tmp_path):
    openssl = OpenSSL("system", tmp_path)
    openssl.chain(root=root)
    with nginx(tmp_path, env) as (port, _):
        for client in [curl, python]:
            assert "worker" in client(tmp_path, env, port).stdout

    openssl("x509", "-in", "leaf.pem", "-badsig", "-out", "damaged.pem")
    (tmp_path / "damaged.pem").replace(tmp_path / "leaf.pem")
    with nginx(tmp_path, env) as (port, _):
        assert curl(tmp_path, env, port, check=False).returncode in CURL_TLS_FAILURES
        assert "signature failure" in python(tmp_path, env, port, check=False).stderr


def test_naming_the_groups_stops_nginx_when_the_module_does_not_load(system, capfd):
    env = OpenSSL("system", system.folder, providers=["default"]).env
    if system.version >= (3, 5):
        pytest.skip("this OpenSSL has the groups itself")
    with pytest.raises(AssertionError, match="has exited"), nginx(system.folder, env, STRICT):
        pass
    assert "SSL_CTX_set1_curves_list" in capfd.readouterr().err


def test_nginx_verifies_clients_of_a_composite_ca(env, tmp_path):
    openssl = OpenSSL("system", tmp_path)
    openssl.chain(root=RECOMMENDED)
    openssl("x509", "-in", "leaf.pem", "-badsig", "-out", "damaged.pem")
    verify = "ssl_client_certificate root.pem; ssl_verify_client on;"
    with nginx(tmp_path, env, USUAL + verify) as (port, _):
        for certificate, accepted in [("damaged.pem", False), ("leaf.pem", True)]:
            identity = ["--cert", certificate, "--key", "leaf.key"]
            answer = curl(tmp_path, env, port, *identity, check=False).stdout
            assert ("worker" in answer) == accepted
