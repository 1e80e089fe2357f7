"""The wheels and the source distribution, by maturin."""

from .compile import ENGINE_FLAGS
from .layout import DIST, EPOCH, run
from .targets import Target
from .toolchain import BUILD, PYTHON_TOOLS, environment

MATURIN = PYTHON_TOOLS / "maturin"
# One wheel serves every Python from 3.10 on, but for the free-threaded ones.
FREE_THREADED = "python3.14t"


def build(target: Target, *options: str) -> None:
    command = [MATURIN, "build", "--locked", "--release", "--target", target.triple, "--out", DIST]
    command += ENGINE_FLAGS
    if target.libc:
        policy = {"glibc": "manylinux2014", "musl": "musllinux_1_2"}[target.libc]
        command += ["--compatibility", policy, "--auditwheel", "check"]
    if target.system == "macos":
        # maturin adds a compiler flag here, so its build and cargo's would evict each other.
        command += ["--target-dir", BUILD / "maturin"]
    run(*command, *options, env=environment(target))


def build_sources() -> None:
    run(MATURIN, "sdist", "--out", DIST, env={"SOURCE_DATE_EPOCH": str(EPOCH)})
