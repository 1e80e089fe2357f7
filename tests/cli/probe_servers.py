"""Servers for the probe's tests, real and mock, all on loopback."""

import contextlib
import re
import socket
import socketserver
import struct
import subprocess
import threading

import pytest
import support

HYBRIDS = ["X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024"]
X25519, X448, X25519MLKEM768 = 0x001D, 0x001E, 0x11EC
HANDSHAKE_FAILURE, PROTOCOL_VERSION, INTERNAL_ERROR = 40, 70, 80


def openssl_program(version=None):
    return support.peer_openssl(version) / "bin/openssl" if version else support.program("openssl")


def make_certificate(folder, name="server", key="rsa:2048", version=None):
    """Writes NAME.pem, which holds the key too."""
    path = folder / f"{name}.pem"
    line = f"req -x509 -noenc -subj /CN=localhost -keyout {path} -out {path} -newkey {key}"
    support.run(openssl_program(version), *line.split())
    return path


@contextlib.contextmanager
def announcing(argv, config="/dev/null", cwd=None):
    """Runs a server that prints its address as `s_server` does, and yields that address."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(argv, env={"OPENSSL_CONF": config}, cwd=cwd, **pipes) as server:
        try:
            found = (re.match(r"ACCEPT (\S+)", line) for line in server.stdout)
            yield (next(filter(None, found), None) or pytest.fail(f"{argv} did not start"))[1]
        finally:
            server.kill()


def s_server(options, version=None, host="127.0.0.1", **where):
    argv = [openssl_program(version), "s_server", "-accept", f"{host}:0", "-www"]
    return announcing([*argv, *options.split()], **where)


@contextlib.contextmanager
def mock(serve):
    """Calls `serve` with the socket of each client, and yields the address."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with contextlib.suppress(OSError, EOFError):
                serve(self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
            thread.join()


def until_closed(client):
    while client.recv(65536):
        pass


def says(*replies):
    """Sends each reply, and between two of them waits for the client."""

    def serve(client):
        for reply in replies:
            client.sendall(reply)
            client.recv(65536)
        until_closed(client)

    return serve


def receive(client, count):
    data = client.recv(count, socket.MSG_WAITALL)
    if len(data) < count:
        raise EOFError
    return data


def read_record(client):
    header = receive(client, 5)
    return header + receive(client, int.from_bytes(header[3:], "big"))


def sized(width, body):
    return len(body).to_bytes(width, "big") + body


def record(kind, body):
    return bytes([kind, 3, 3]) + sized(2, body)


def alert(number, level=2):
    return record(21, bytes([level, number]))


def numbers(data):
    return [number for (number,) in struct.iter_unpack(">H", data)]


class Hello:
    """The ClientHello that a client sends next."""

    def __init__(self, client):
        self.raw = read_record(client)
        self.version = int.from_bytes(self.raw[9:11], "big")
        self.rest = self.raw[43:]
        self.session, self.suites, _ = self.take(1), numbers(self.take(2)), self.take(1)
        self.rest, self.extensions = self.take(2), {}
        while self.rest:
            kind, self.rest = int.from_bytes(self.rest[:2], "big"), self.rest[2:]
            self.extensions[kind] = self.take(2)
        self.groups = numbers(self.extensions.get(10, b"")[2:])
        self.is_tls13 = 43 in self.extensions

    def take(self, width):
        end = width + int.from_bytes(self.rest[:width], "big")
        taken, self.rest = self.rest[width:end], self.rest[end:]
        return taken

    def answer(self, suite, extensions=None, version=0x0303, random=bytes(32)):
        """A ServerHello, without its record."""
        body = struct.pack(">H32s", version, random) + sized(1, self.session)
        body += struct.pack(">HB", suite, 0)
        if extensions:
            parts = (kind.to_bytes(2, "big") + sized(2, data) for kind, data in extensions.items())
            body += sized(2, b"".join(parts))
        return b"\x02" + sized(3, body)


def relay(client, address, first=b""):
    """Hands a client over to the server at `address`."""
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as server:
        server.sendall(first)

        def copy(source, sink):
            with contextlib.suppress(OSError):
                while data := source.recv(65536):
                    sink.sendall(data)
            with contextlib.suppress(OSError):
                sink.shutdown(socket.SHUT_WR)

        upstream = threading.Thread(target=copy, args=[client, server])
        upstream.start()
        copy(server, client)
        upstream.join()


@contextlib.contextmanager
def hybrid_only(folder):
    """A server that rightly passes `--require-pq`."""
    certificate = make_certificate(folder, "hybrid", "ed25519")
    with s_server(f"-cert {certificate} -tls1_3 -groups X25519MLKEM768", "3.5") as address:
        yield address
