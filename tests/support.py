"""What the tests share: where things are, how to run them, and what a missing peer means."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
STAGE = Path(os.environ.get("PQHYBRID_STAGE", TARGET / "stage-release"))
# tests/platforms names a script here that runs another platform's command.
COMMAND = Path(os.environ.get("PQHYBRID_COMMAND", STAGE / "bin" / "pqhybrid"))
PEERS = Path(os.environ.get("PQHYBRID_PEERS", TARGET / "peers"))
VECTORS = Path(os.environ.get("PQHYBRID_VECTORS", ROOT.parent / "shared" / "vectors"))


def missing(what):
    """An absent peer skips the test for a user, and fails it in CI."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def program(name):
    """The path of an installed program."""
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=search) or missing(name)


def peer_openssl(version):
    """The prefix of OpenSSL 3.3, 3.5 or 4.0, as `make peers` installs it."""
    prefix = PEERS / f"openssl-{version}"
    if not (prefix / "bin" / "openssl").exists():
        missing(f"OpenSSL {version} (make peers)")
    return prefix


def vectors(name):
    path = VECTORS / f"{name}.json.gz"
    if not path.exists():
        missing(f"the vector file {name} (PQHYBRID_VECTORS)")
    return json.loads(gzip.decompress(path.read_bytes()))


def run(*command, env=None, check=True, text=True, timeout=900, **options):
    """Runs a command with `env` added to the environment; a failure shows its output."""
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        capture_output=True,
        text=text,
        timeout=timeout,
        **options,
    )
    if check:
        assert done.returncode == 0, (
            f"{command}: exit {done.returncode}\n{done.stdout}{done.stderr}"
        )
    return done
