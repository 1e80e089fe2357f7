"""Builds C and Go programs against the staged library."""

import functools
import hashlib
import shlex
from pathlib import Path

from support import ROOT, STAGE, program, run

C_FLAGS = ["-O1", "-g", "-Wall", "-Wextra", "-Werror"]


def pkg_config(*arguments, prefix=STAGE):
    env = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    return shlex.split(run(program("pkg-config"), *arguments, env=env).stdout)


def compile_c(output, *arguments, package="pqhybrid", prefix=STAGE):
    """Compiles and links `arguments`; `package` may also be "pqhybrid-static"."""
    flags = pkg_config("--cflags", "--libs", package, prefix=prefix)
    rpath = f"-Wl,-rpath,{prefix / 'lib'}"
    run(program("cc"), *C_FLAGS, "-pthread", "-o", output, *arguments, *flags, rpath)
    return output


def broken_host(folder):
    """An environment in which a program can break a system call; see tests/c/broken_host.c."""
    library = folder / "broken_host.so"
    run(program("cc"), *C_FLAGS, "-shared", "-fPIC", "-o", library, ROOT / "tests/c/broken_host.c")
    return {"LD_PRELOAD": library}


@functools.cache
def go_env(prefix: Path = STAGE):
    """The environment for the go command. Its cache sees neither the archive nor where pkg-config
    points, so a digest of both goes into a flag that it does see."""
    digest = hashlib.sha256(bytes(prefix) + (prefix / "lib" / "libpqhybrid.a").read_bytes())
    return {
        "PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig",
        "LD_LIBRARY_PATH": prefix / "lib",
        "CGO_ENABLED": "1",
        "CGO_CPPFLAGS": f"-DPQHYBRID_BUILD=0x{digest.hexdigest()[:16]}",
    }


def go(*arguments, cwd, env=None, **options):
    return run(program("go"), *arguments, cwd=cwd, env={**go_env(), **(env or {})}, **options)
