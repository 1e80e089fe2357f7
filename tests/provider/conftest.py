import contextlib
import functools
import json
import subprocess

import pytest
import support
from provider.hosts import HERE, NATIVE_RELEASES, RELEASES, OpenSSL, background


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(params=NATIVE_RELEASES)
def native(request, tmp_path):
    """A release with post-quantum algorithms of its own, and without the module."""
    return OpenSSL(request.param, tmp_path, providers=["default"])


@pytest.fixture
def ours(release, tmp_path):
    """Each release, made to use the module even where it has the algorithm itself."""
    return OpenSSL(release, tmp_path, prefer_ours=True)


@pytest.fixture
def system(tmp_path):
    """The system's OpenSSL with the module, and an ECDSA chain in the test's folder."""
    openssl = OpenSSL("system", tmp_path)
    openssl.chain()
    return openssl


@pytest.fixture(scope="session")
def evp(tmp_path_factory):
    """Runs evp.c, built against the given OpenSSL and under its configuration."""

    @functools.cache
    def build(prefix):
        program = tmp_path_factory.mktemp("evp") / "evp"
        flags = ["-Wall", "-Wextra", "-Werror", "-pthread", "-lssl", "-lcrypto"]
        if prefix:
            flags += [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        support.run(support.program("cc"), HERE / "evp.c", "-o", program, *flags)
        return program

    def run(openssl, *words, under=()):
        return support.run(*under, build(openssl.prefix), *words, env=openssl.env).stdout.strip()

    return run


class GoPeer:
    def __init__(self, program):
        self.program = program

    @contextlib.contextmanager
    def server(self, folder, *flags):
        command = [self.program, *flags, "serve", "leaf.pem", "leaf.key"]
        with background(command, cwd=folder, stdout=subprocess.PIPE) as process:
            yield int(process.stdout.readline())

    def connect(self, folder, port, *flags, trusting="root.pem"):
        """What was negotiated, or else the error as text."""
        done = support.run(self.program, *flags, "connect", port, folder / trusting, check=False)
        return done.stderr if done.returncode else json.loads(done.stdout)

    def kem(self, name, step, data=b""):
        output = support.run(self.program, "kem", name, step, data.hex()).stdout
        return [bytes.fromhex(word) for word in output.split()]


@pytest.fixture(scope="session")
def go(tmp_path_factory):
    program = tmp_path_factory.mktemp("peer") / "peer"
    support.run(support.program("go"), "build", "-buildvcs=false", "-o", program, cwd=HERE / "peer")
    return GoPeer(program)
