"""Finds out which group a handshake used, without our own code."""

import contextlib
import re
import select
import socket
import threading

import support
from services.daemons import background
from services.recipes import STOCK, free_port

GROUPS = {
    0x0017: "P-256",
    0x0018: "P-384",
    0x0019: "P-521",
    0x001D: "X25519",
    0x001E: "X448",
    0x11EB: "SecP256r1MLKEM768",
    0x11EC: "X25519MLKEM768",
    0x11ED: "SecP384r1MLKEM1024",
    0x11EE: "curveSM2MLKEM768",
}
SERVER_HELLO = re.compile(rb"\x16\x03\x03..\x02\x00..\x03\x03", re.DOTALL)
KEY_SHARE = 51


def openssl(version):
    if version == "system":
        return support.program("openssl")
    return support.peer_openssl(version) / "bin/openssl"


def group_of(hello):
    """`hello` is a ServerHello from its random on (RFC 8446, 4.1.3)."""

    def number(at):
        return int.from_bytes(hello[at : at + 2], "big")

    at = 32 + 1 + hello[32] + 3 + 2
    end = at + number(at - 2)
    while at < end:
        if number(at) == KEY_SHARE:
            return GROUPS.get(number(at + 4), f"{number(at + 4):#06x}")
        at += 4 + number(at + 2)
    return "TLS 1.2"


class Relay:
    """Passes connections on to a port, and keeps what each side sent."""

    def __init__(self, target, port=0):
        self.target = target
        self.listener = socket.create_server(("127.0.0.1", port))
        self.port = self.listener.getsockname()[1]
        self.from_client, self.from_server = bytearray(), bytearray()

    def __enter__(self):
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.forward, args=[client], daemon=True).start()

    def forward(self, client):
        address = ("127.0.0.1", self.target)
        with contextlib.suppress(OSError), client, socket.create_connection(address) as server:
            ends = {client: (server, self.from_client), server: (client, self.from_server)}
            while ends:
                for source in select.select(ends, [], [])[0]:
                    sink, record = ends[source]
                    if data := source.recv(1 << 16):
                        record += data
                        sink.sendall(data)
                    else:
                        del ends[source]
                        sink.shutdown(socket.SHUT_WR)

    @property
    def groups(self):
        """One for each ServerHello, so two when the server asked for another key share."""
        sent = bytes(self.from_server)
        return [group_of(sent[found.end() :]) for found in SERVER_HELLO.finditer(sent)]


@contextlib.contextmanager
def s_server(machine, version, *options, env=STOCK):
    port = free_port()
    command = [openssl(version), "s_server", "-accept", f"127.0.0.1:{port}", "-www", "-quiet"]
    command += ["-cert", machine.etc / "tls/site-and-key.pem", *options]
    with background(command, port, env):
        yield port


def impartial_server(machine):
    """OpenSSL's own hybrid, in a server that takes whichever key share comes first."""
    return s_server(machine, "3.5", "-groups", "X25519:P-256:X25519MLKEM768")


def s_client(port, version, *options, env=STOCK):
    """The group of each ServerHello and the certificate's subject, or nothing on a failure."""
    with Relay(port) as relay:
        command = [openssl(version), "s_client", "-brief", "-connect", f"127.0.0.1:{relay.port}"]
        said = support.run(*command, *options, env=env, input="", check=False, timeout=120).stderr
    if "CONNECTION ESTABLISHED" not in said:
        return [], None
    return relay.groups, re.search("Peer certificate: (.*)", said)[1]
