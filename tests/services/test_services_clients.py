"""The manual's recipes for curl, Python and Node."""

import signal
import sys

import pytest
import support
from services import wire
from services.daemons import background
from services.recipes import HYBRID, STOCK, wait_for

pytestmark = pytest.mark.usefixtures("old_openssl")

# Each takes a port and a file, and reads the file again on SIGHUP.
NODE_SERVER = """
const [port, file] = process.argv.slice(1);
const identity = () => ({key: fs.readFileSync(file), cert: fs.readFileSync(file)});
const server = tls.createServer(identity(), socket => socket.on("error", () => {}).resume());
process.on("SIGHUP", () => server.setSecureContext(identity()));
server.listen(port, "127.0.0.1");
"""
PYTHON_SERVER = """
import contextlib, signal, socket, ssl, sys

def load(*_):
    global context
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(sys.argv[2])

load()
signal.signal(signal.SIGHUP, load)
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    client = listener.accept()[0]
    with contextlib.suppress(OSError), context.wrap_socket(client, server_side=True) as tls:
        tls.recv(1)
"""
SERVERS = {"node": ["node", "-e", NODE_SERVER], "python": ["/usr/bin/python3", "-c", PYTHON_SERVER]}


@pytest.fixture(params=["curl", "python", "node"])
def client(request, machine):
    """Runs the recipe against a port, and says whether it got the page."""
    name = request.param
    support.program("/usr/bin/python3" if name == "python" else name)

    def fetch(port, rolled_back=False):
        machine.ports[8443] = port
        (command,) = machine.commands(f"{name}/client")
        if rolled_back:
            command = command.replace(f"OPENSSL_CONF={machine.config}", "")
        done = machine.shell(command, check=False)
        print(done.stderr)
        return done.returncode == 0 and (done.stdout == "200\n" or "s_server" in done.stdout)

    return fetch


def test_the_proof_passes_with_the_file_and_fails_without(machine, client):
    (server,) = machine.commands("clients/server")
    port = machine.port(8443)
    with background(["bash", "-c", f"exec env {server}"], port, STOCK):
        assert client(port)
        assert not client(port, rolled_back=True)


def test_a_client_prefers_the_hybrid(machine, client):
    with wire.impartial_server(machine) as port, wire.Relay(port) as relay:
        assert client(relay.port)
        assert client(relay.port, rolled_back=True)
    assert relay.groups == [HYBRID, "X25519"]


@pytest.mark.parametrize("classical", ["-groups X25519", "-tls1_2"])
def test_a_classical_server_is_reached_until_it_is_refused(machine, client, classical):
    with wire.s_server(machine, "3.5", *classical.split()) as port:
        assert client(port)
        machine.follow("strict/on")
        assert not client(port)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("language", SERVERS)
def test_a_server(machine, language, strict):
    if strict:
        machine.follow("strict/on")
    program, *script = SERVERS[language]
    port = machine.port(443)
    command = [support.program(program), *script, port, machine.etc / "tls/site-and-key.pem"]
    with background(command, port, {"OPENSSL_CONF": machine.config}) as server:
        assert wire.s_client(port, "3.5")[0] == [HYBRID]
        renewed = ([HYBRID], machine.renew_certificate())
        server.send_signal(signal.SIGHUP)
        wait_for(lambda: wire.s_client(port, "3.5") == renewed, "the hybrid after a reload")
        for classical in ["-groups X25519", "-tls1_2"]:
            assert (wire.s_client(port, "3.5", *classical.split())[0] == []) == strict


@pytest.mark.parametrize("client", ["node"], indirect=True)
def test_node_ignores_a_file_without_its_own_name(machine, client):
    machine.config.write_text(machine.config.read_text().replace("nodejs_conf =", "other_conf ="))
    with wire.impartial_server(machine) as port, wire.Relay(port) as relay:
        assert client(relay.port)
    assert relay.groups == ["X25519"]


def test_the_openssl_inside_cryptography_reads_the_file(machine):
    script = """
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
key = Ed25519PrivateKey.generate()
key.public_key().verify(key.sign(b"still works"), b"still works")
print(open("/proc/self/maps").read())
"""
    mapped = support.run(sys.executable, "-c", script, env={"OPENSSL_CONF": machine.config}).stdout
    assert "ossl-modules/pqhybrid.so" in mapped
