"""Holds a file as another process would, on the system under test."""

import atexit
import contextlib
import fcntl
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import support
from cli.subject import IS_WINDOWS


@functools.cache
def wine_files():
    """The start of a command line that runs wine_files.c."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    program, source = Path(folder, "wine_files.exe"), Path(__file__).with_name("wine_files.c")
    compiler = support.program("x86_64-w64-mingw32-gcc")
    support.run(compiler, "-Wall", "-Wextra", "-Werror", source, "-o", program)
    return os.environ["PQHYBRID_WINE"], program


@contextlib.contextmanager
def held_under_wine(how, name):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*wine_files(), how, name], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        yield
    assert holder.returncode == 0


@contextlib.contextmanager
def locked(name):
    """Takes the lock that the command takes to change the file."""
    if IS_WINDOWS:
        with held_under_wine("lock", f".{name}.pqhybrid-lock"):
            yield
    else:
        with open(name) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
