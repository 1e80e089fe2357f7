"""The compilers and linkers for each target, and the settings that make their output repeatable."""

import functools
import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from .layout import EPOCH, ROOT, WORK, run
from .targets import MACOS, Target

MINGW = "x86_64-w64-mingw32-gcc"
DEBIAN_PACKAGES = {
    MINGW: "gcc-mingw-w64-x86-64-win32",
    "aarch64-linux-gnu-ld": "binutils-aarch64-linux-gnu",
    "x86_64-linux-gnu-ld": "binutils-x86-64-linux-gnu",
}
# Not the `make install` build's folder: these have other flags, and would evict each other.
BUILD = WORK / "build"
PYTHON_TOOLS = Path(sys.executable).parent


def install(targets: list[Target]) -> None:
    run("rustup", "--quiet", "target", "add", *(target.triple for target in targets))
    run("rustup", "--quiet", "component", "add", "llvm-tools")
    tools = {gnu_tool(target) for target in targets if target.system != "macos"}
    if absent := sorted(tool for tool in tools if not shutil.which(tool)):
        if not shutil.which("apt-get"):
            raise SystemExit(f"these targets need {' and '.join(absent)}")
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *map(DEBIAN_PACKAGES.get, absent))


def gnu_tool(target: Target) -> str:
    """What Zig and Rust do not supply: Windows' compiler, or the linker that seals for Linux."""
    return MINGW if target.system == "windows" else f"{target.arch}-linux-gnu-ld"


@functools.cache
def rustc(fact: str) -> str:
    """A line of `rustc --version --verbose`."""
    lines = run("rustc", "--version", "--verbose").splitlines()
    return next(line for line in lines if line.startswith(f"{fact}: ")).partition(": ")[2]


@functools.cache
def sysroot() -> Path:
    return Path(run("rustc", "--print", "sysroot").strip())


def llvm(tool: str) -> Path:
    """One of Rust's own LLVM tools, which read every target's objects."""
    return sysroot() / "lib" / "rustlib" / rustc("host") / "bin" / tool


def zig_folder() -> Path:
    return Path(sysconfig.get_path("platlib")) / "ziglang"


def c_compiler(target: Target) -> Path | str:
    if target.zig is None:
        return MINGW
    # cargo-zigbuild turns the flags that are meant for gcc into Zig's.
    script = WORK / "tools" / f"{target.triple}-cc"
    program = shlex.quote(str(PYTHON_TOOLS / "cargo-zigbuild"))
    script.parent.mkdir(parents=True, exist_ok=True)
    text = f'#!/bin/sh\nexec {program} zig cc -- -fno-sanitize=all -target {target.zig} "$@"\n'
    if not script.exists() or script.read_text() != text:
        script.write_text(text)
        script.chmod(0o755)
    return script


def environment(target: Target) -> dict[str, str]:
    """For cargo and maturin alike, so that they share one build of the core."""
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    # The registry's folder is named after its address, which differs behind a mirror.
    folders = {
        ROOT: ".",
        BUILD: "/build",
        sysroot() / "lib/rustlib/src/rust": f"/rustc/{rustc('commit-hash')}",
        **{registry: "/crates" for registry in sorted(cargo_home.glob("registry/src/*"))},
    }
    # As a flag, the linker is not also used for the build scripts of the host's own target.
    flags = [f"-Clinker={c_compiler(target)}"]
    flags += [f"--remap-path-prefix={real}={shown}" for real, shown in folders.items()]
    if target.libc == "musl":
        # As two words, or maturin adds them again, and its build and cargo's evict each other.
        flags += ["-C", "target-feature=-crt-static"]
    name = target.triple.replace("-", "_")
    return {
        "PATH": f"{PYTHON_TOOLS}{os.pathsep}{os.environ['PATH']}",
        "CARGO_TARGET_DIR": str(BUILD),
        "CARGO_PROFILE_RELEASE_STRIP": "symbols",
        f"CARGO_TARGET_{name.upper()}_RUSTFLAGS": " ".join(flags),
        f"CC_{name}": str(c_compiler(target)),
        f"AR_{name}": str(llvm("llvm-ar")),
        f"CFLAGS_{name}": " ".join(f"-ffile-prefix-map={a}={b}" for a, b in folders.items()),
        "MACOSX_DEPLOYMENT_TARGET": MACOS,
        "SOURCE_DATE_EPOCH": str(EPOCH),
    }
