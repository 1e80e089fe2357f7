"""What can be seen in a release's files without running them, so for macOS too."""

import hashlib
import io
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from native import C_FLAGS, pkg_config
from platforms.runners import RUNNERS, TARGETS
from support import ROOT, TARGET, run

from tools.dist.layout import DIST
from tools.dist.targets import GLIBC
from tools.dist.toolchain import llvm, sysroot

EXPORTS = set(re.findall(r"\b(pqh_\w+)\(", (ROOT / "include/pqhybrid.h").read_text()))
CONSUMER = ROOT / "tests/c/consumer/main.c"


def releases(condition=lambda target: True):
    targets = list(filter(condition, TARGETS))
    return pytest.mark.parametrize("release", targets, ids=lambda each: each.triple, indirect=True)


def defined(file, *options):
    listing = run(llvm("llvm-nm"), "--extern-only", "--defined-only", "-A", *options, file).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def c_names(release, names):
    prefix = "_" if release.target.system == "macos" else ""
    return {name.removeprefix(prefix).partition("@")[0] for name in names}


def wheel_modules(release, pattern):
    """The extension module of each wheel whose platform tag matches."""
    wheels = sorted(DIST.glob(f"pqhybrid-*-{pattern}.whl"))
    assert wheels
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".so"))
            yield Path(archive.extract(name, release.folder / wheel.stem))


@releases()
def test_the_static_library_defines_only_our_own_names(release):
    names = c_names(release, defined(release.static_library))
    assert names >= EXPORTS
    # Outside Linux the private names cannot be made local, and get a prefix instead.
    renamed = () if release.target.system == "linux" else "pqh_private_"
    assert [name for name in names - EXPORTS if not name.startswith(renamed)] == []


@releases()
def test_the_shared_library_exports_the_header_and_nothing_else(release):
    if release.is_windows:
        table = run(llvm("llvm-readobj"), "--coff-exports", release.shared_library).stdout
        names = re.findall(r"Name: (\S+)", table)
    else:
        dynamic = ["--dynamic"] if release.target.system == "linux" else []
        names = defined(release.shared_library, *dynamic)
    assert c_names(release, names) == EXPORTS


@releases(lambda target: target.libc == "glibc")
def test_nothing_needs_a_newer_glibc(release):
    files = [
        release.shared_library,
        release.command_file,
        release.tree / "lib/ossl-modules/pqhybrid.so",
    ]
    for file in [*files, *wheel_modules(release, f"manylinux*_{release.target.arch}")]:
        needs = run(llvm("llvm-readobj"), "--version-info", file).stdout
        versions = re.findall(r"Name: GLIBC_(\S+)", needs)
        newest = max(tuple(map(int, version.split("."))) for version in versions)
        assert newest <= tuple(map(int, GLIBC.split("."))), file


@releases(lambda target: target.libc == "glibc")
def test_the_static_library_links_with_the_oldest_glibc(release, tmp_path):
    flags = pkg_config("--cflags", "--libs", "pqhybrid-static", prefix=release.tree)
    zig_cc(release, tmp_path / "main", *flags, "-lunwind")
    assert release.run(tmp_path / "main").stdout.startswith("secret 32")


@releases(lambda target: target.system == "linux")
def test_the_static_library_links_with_a_musl_that_lacks_glibcs_names(release, tmp_path):
    """Rust carries musl 1.2.5, as Alpine does. Debian's 1.2.3 still has `stat64` and the like."""
    triple = f"{release.target.arch}-unknown-linux-musl"
    musl = sysroot() / "lib/rustlib" / triple / "lib/self-contained"
    run(
        *[
            *RUNNERS[triple].cc,
            *C_FLAGS,
            "-static",
            "-no-pie",
            "-nostdlib",
            "-o",
            tmp_path / "main",
        ],
        *[musl / "crt1.o", musl / "crti.o", f"-I{release.tree / 'include'}", CONSUMER],
        *[
            release.static_library,
            "-Wl,-(",
            musl / "libunwind.a",
            musl / "libc.a",
            "-lgcc",
            "-Wl,-)",
        ],
        musl / "crtn.o",
    )
    assert release.run(tmp_path / "main").stdout.startswith("secret 32")


def zig_cc(release, output, *flags):
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", release.target.zig]
    run(*zig, *C_FLAGS, "-o", output, CONSUMER, *flags)
    return output


@releases(lambda target: target.system == "macos")
def test_the_macos_files_are_for_apple_silicon_and_a_program_links(release, tmp_path):
    files = [release.static_library, release.shared_library, release.command_file]
    files += wheel_modules(release, "macosx_*_arm64")
    for package in ["pqhybrid", "pqhybrid-static"]:
        flags = pkg_config("--cflags", "--libs", package, prefix=release.tree)
        files.append(zig_cc(release, tmp_path / package, *flags))
    for file in files:
        headers = run(llvm("llvm-readobj"), "--file-headers", file).stdout
        assert set(re.findall(r"^Format: (.*)", headers, re.MULTILINE)) == {"Mach-O arm64"}, file


def contents(name, data):
    """A file, or each file inside it."""
    if name.endswith((".zip", ".whl", ".jar")):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield f"{name}: {member}", archive.read(member)
    elif name.endswith((".tar.gz", ".deb")):
        if name.endswith(".deb"):
            data = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", name])
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                yield f"{name}: {member.name}", archive.extractfile(member).read()
    else:
        yield name, data


def released_files():
    files = sorted(path for path in DIST.rglob("*") if path.is_file())
    assert files
    return files


def test_no_file_holds_a_path_of_the_machine_that_built_it():
    cargo_home = os.environ.get("CARGO_HOME", Path.home() / ".cargo")
    folders = [f"{folder}/".encode() for folder in (ROOT, TARGET, cargo_home, sysroot())]
    assert [
        (name, folder)
        for path in released_files()
        for name, data in contents(str(path), path.read_bytes())
        for folder in folders
        if folder in data
    ] == []


def test_the_checksums_cover_every_file():
    lines = (DIST / "SHA256SUMS").read_text().splitlines()
    assert {name: digest for digest, name in map(str.split, lines)} == {
        str(path.relative_to(DIST)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in released_files()
        if path.name != "SHA256SUMS"
    }
