"""Keys and signatures are passed between the command and other tools, in an empty folder."""

import hashlib
import json
from pathlib import Path

import pytest
import support

# Outside ASCII, since PKCS#12 turns it into UTF-16.
PASSWORD = "sécret"
GENPKEY = {
    "Ed25519": "ED25519",
    "X25519": "X25519",
    "ECDSA-P256-SHA256": "EC -pkeyopt ec_paramgen_curve:P-256",
    "ECDSA-P384-SHA384": "EC -pkeyopt ec_paramgen_curve:P-384",
    "RSA-PKCS15-SHA256": "RSA -pkeyopt rsa_keygen_bits:2048",
}


class Tool:
    """Runs a program with no terminal. `line` is split at spaces; `words` stay whole.

    The variable P holds the usual password, and EMPTY holds none.
    """

    def __init__(self, path):
        self.path = path

    def run(self, line, *words, env=None, input=b"", **options):
        env = {"P": PASSWORD, "EMPTY": "", "LC_ALL": "C.UTF-8", **(env or {})}
        argv = [self.path, *line.split(), *words]
        return support.run(
            *argv, env=env, input=input, text=False, start_new_session=True, **options
        )

    def __call__(self, line, *words, **options):
        return self.run(line, *words, **options).stdout


class Command(Tool):
    def inspect(self, line, **options):
        return json.loads(self(f"inspect --json {line}", **options))

    def fingerprint(self, line, **options):
        return self.inspect(line, **options)["fingerprint"]

    def refusal(self, line, status=2, **options):
        done = self.run(line, check=False, **options)
        assert (done.returncode, done.stdout) == (status, b""), done.stderr
        return done.stderr.decode()


class OpenSsl(Tool):
    def generate(self, algorithm, path="key.pem"):
        """Makes a key, and returns its fingerprint."""
        self(f"genpkey -algorithm {GENPKEY.get(algorithm, algorithm)} -out {path}")
        return self.fingerprint(path)

    def fingerprint(self, line):
        return hashlib.sha256(self(f"pkey -pubout -outform DER -in {line}")).hexdigest()

    def certify(self, key="key.pem", path="cert.pem"):
        self(f"req -x509 -config /dev/null -subj /CN={path} -key {key} -out {path}")


@pytest.fixture
def password():
    return PASSWORD


@pytest.fixture
def pq(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("message").write_bytes(b"hello")
    return Command(support.STAGE / "bin" / "pqhybrid")


@pytest.fixture
def openssl():
    """The system's, which has the old ciphers."""
    return OpenSsl(support.program("openssl"))


@pytest.fixture
def new_openssl():
    return OpenSsl(support.peer_openssl("3.5") / "bin" / "openssl")


@pytest.fixture
def keytool():
    return Tool(support.program("keytool"))


@pytest.fixture
def ssh_keygen():
    return Tool(support.program("ssh-keygen"))


@pytest.fixture
def new_ssh_keygen():
    path = support.PEERS / "openssh" / "bin" / "ssh-keygen"
    return Tool(path) if path.exists() else support.missing("OpenSSH 10.5 (make peers)")
