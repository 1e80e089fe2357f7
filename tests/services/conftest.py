import contextlib
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import support
from services.daemons import Postgres
from services.recipes import Machine


@contextlib.contextmanager
def open_folder():
    """Unlike pytest's own, one that a server can still read after it has given up root."""
    with tempfile.TemporaryDirectory(prefix="pqhybrid-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(scope="session")
def prefix():
    with open_folder() as folder:
        for name in ["bin/pqhybrid", "lib/ossl-modules/pqhybrid.so"]:
            if not (support.STAGE / name).exists():
                support.missing(f"{name} (make stage)")
            (folder / name).parent.mkdir(parents=True)
            shutil.copy(support.STAGE / name, folder / name)
        support.run("chmod", "-R", "a+rX", folder)
        yield folder


@pytest.fixture
def machine(prefix, usual_umask):
    """A machine after the manual's first steps."""
    with open_folder() as folder:
        machine = Machine(folder, prefix)
        machine.follow("first/on")
        yield machine


@pytest.fixture
def install(machine):
    """Configures a daemon as its recipe says, and stops it after the test."""
    with contextlib.ExitStack() as daemons:

        def install(kind, **options):
            daemon = kind(machine)
            daemons.callback(daemon.stop)
            daemon.configure(**options)
            return daemon

        yield install


@pytest.fixture(scope="session")
def postgres():
    with open_folder() as folder:
        yield Postgres(folder)


@pytest.fixture(scope="session")
def old_openssl():
    """For what goes wrong only where OpenSSL has no hybrid of its own."""
    if not support.run("openssl", "version").stdout.startswith("OpenSSL 3.0."):
        support.missing("OpenSSL 3.0 as the system's")
