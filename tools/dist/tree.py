"""Lays out what `make install` would, for one target, and packs it."""

import functools
import shutil
from pathlib import Path

from . import seal
from .archives import write_tar, write_zip
from .compile import output, packages
from .layout import DIST, NOTICES, ROOT, VERSION, WORK, emptied, run, tree
from .targets import Target, chosen
from .toolchain import install, rustc

# Each shared library's place in the tree, and the link by which a linker finds it.
SHARED = {
    "linux": ("lib/libpqhybrid.so.1", "lib/libpqhybrid.so"),
    "macos": ("lib/libpqhybrid.1.dylib", "lib/libpqhybrid.dylib"),
}


def place(file: Path, destination: Path, mode: int = 0o644) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, destination)
    destination.chmod(mode)


def add_library(target: Target) -> None:
    """Begins the tree anew. This much is all that Go's modules need."""
    built = seal.libraries(target)
    root = emptied(tree(target))
    place(ROOT / "include/pqhybrid.h", root / "include/pqhybrid.h")
    place(built / "libpqhybrid.a", root / "lib/libpqhybrid.a")
    if target.system == "windows":
        place(built / "pqhybrid.dll", root / "bin/pqhybrid.dll", 0o755)
        place(built / "libpqhybrid.dll.a", root / "lib/libpqhybrid.dll.a")
    else:
        library, link = (root / name for name in SHARED[target.system])
        place(built / library.name, library)
        link.symlink_to(library.name)
    add_build_settings(target)
    for notice in NOTICES:
        place(notice, root / "share/doc/pqhybrid" / notice.name)


def add_build_settings(target: Target) -> None:
    """For pkg-config and CMake. They find the tree from their own place, so it can be moved."""
    values = {
        "@PREFIX@": "${pcfiledir}/../..",
        "@VERSION@": VERSION,
        "@LIBRARIES@": " ".join(f"-l{name}" for name in target.system_libraries),
    }
    for template in (ROOT / "ffi/package").glob("*.in"):
        text = template.read_text()
        for name, value in values.items():
            text = text.replace(name, value)
        folder = "lib/pkgconfig" if template.stem.endswith(".pc") else "lib/cmake/pqhybrid"
        (tree(target) / folder).mkdir(parents=True, exist_ok=True)
        (tree(target) / folder / template.stem).write_text(text)


@functools.cache
def manual() -> Path:
    """The manual pages and completions. The command writes them, so it must be the host's."""
    (host,) = chosen(rustc("host"))
    install([host])
    packages(host, "cli")
    folder = emptied(WORK / "manual")
    run("make", "install-cli", "CARGO_BUILD=true", f"OUT={output(host)}", f"PREFIX={folder}")
    return folder / "share"


def add_programs(target: Target) -> None:
    packages(target, "cli")
    command = target.program("pqhybrid")
    place(output(target) / command, tree(target) / "bin" / command, 0o755)
    shutil.copytree(manual(), tree(target) / "share", dirs_exist_ok=True)
    if target.has_provider:
        packages(target, "openssl")
        provider = output(target) / "libpqhybrid_provider.so"
        place(provider, tree(target) / "lib/ossl-modules/pqhybrid.so")


def pack(target: Target) -> None:
    name = f"pqhybrid-{VERSION}-{target.triple}"
    if target.system == "windows":
        write_zip(DIST / f"{name}.zip", tree(target), name)
    else:
        write_tar(DIST / f"{name}.tar.gz", tree(target), name)
