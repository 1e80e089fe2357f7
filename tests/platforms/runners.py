"""How each platform's programs are compiled and run here, with what install.sh installed."""

import os
from dataclasses import dataclass
from pathlib import Path

from support import TARGET

from tools.dist.targets import chosen

TOOLS = TARGET / "platforms"
ARM_ROOT = TOOLS / "arm64"
# Debian's Wine has no preloader, so a randomised heap can cover an address that it needs.
WINE_ENV = ("setarch", "-R", "env", f"WINEPREFIX={TOOLS / 'wine'}", "WINEDEBUG=-all")


@dataclass(frozen=True)
class Runner:
    cc: tuple
    python: Path
    # The platform tag by which that Python's pip would choose a wheel.
    wheel_tag: str
    # What stands before a program on its command line.
    launcher: tuple = ()
    openssl: Path | str | None = None
    emulates_processor: bool = False


def qemu(processor):
    return ("qemu-aarch64", "-cpu", processor, "-L", ARM_ROOT)


RUNNERS = {
    "x86_64-unknown-linux-gnu": Runner(
        cc=("gcc",),
        python=TOOLS / "python-x86-64/bin/python",
        wheel_tag="manylinux2014_x86_64",
        openssl="openssl",
    ),
    # The two Arm processors take different code: only the second has SHA-3 and SHA-512.
    "aarch64-unknown-linux-gnu": Runner(
        cc=("aarch64-linux-gnu-gcc",),
        launcher=qemu("neoverse-n1"),
        python=TOOLS / "python-arm64/bin/python",
        wheel_tag="manylinux2014_aarch64",
        openssl=ARM_ROOT / "usr/bin/openssl",
        emulates_processor=True,
    ),
    "aarch64-unknown-linux-musl": Runner(
        cc=("aarch64-linux-gnu-gcc", f"-specs={TOOLS / 'aarch64-musl.specs'}"),
        launcher=qemu("max,sve=off,pauth-impdef=on"),
        python=TOOLS / "python-aarch64-musl/bin/python",
        wheel_tag="musllinux_1_2_aarch64",
        emulates_processor=True,
    ),
    "x86_64-unknown-linux-musl": Runner(
        cc=("gcc", f"-specs={TOOLS / 'x86_64-musl.specs'}"),
        python=TOOLS / "python-x86_64-musl/bin/python",
        wheel_tag="musllinux_1_2_x86_64",
    ),
    "x86_64-pc-windows-gnu": Runner(
        cc=("x86_64-w64-mingw32-gcc",),
        launcher=(*WINE_ENV, "wine"),
        python=TOOLS / "python-windows/python.exe",
        wheel_tag="win_amd64",
    ),
}
FREE_THREADED_PYTHON = TOOLS / "python-free-threaded/bin/python"

TARGETS = chosen(os.environ.get("TARGETS", ""))
RUNNABLE = [target for target in TARGETS if target.triple in RUNNERS]
