"""The installed library, as a project outside the checkout sees it."""

import os
import re
import shutil
from pathlib import Path

import pytest
from native import compile_c, pkg_config
from support import ROOT, STAGE, program, run

HERE = Path(__file__).parent
LIB = STAGE / "lib"
EXPECTED = "secret 32, ciphertext 1120, signature 3373\n"


@pytest.fixture
def project(tmp_path):
    return Path(shutil.copytree(HERE / "consumer", tmp_path / "project"))


def needs_shared_library(executable):
    return "[libpqhybrid.so.1]" in run("readelf", "-d", executable).stdout


def declared(header):
    return set(re.findall(r"\b(pqh_\w+)\(", header.read_text()))


def constants(header):
    return set(re.findall(r"#define (PQH_\w+ \d+)", header.read_text()))


def defined(*arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).stdout.splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


@pytest.mark.parametrize("package", ["pqhybrid", "pqhybrid-static"])
def test_pkg_config(project, package):
    executable = compile_c(project / "main", project / "main.c", package=package)
    assert run(executable).stdout == EXPECTED
    assert needs_shared_library(executable) == (package == "pqhybrid")


def test_wholly_static_program(project):
    flags = pkg_config("--static", "--cflags", "--libs", "pqhybrid")
    run("cc", "-static", "main.c", *flags, cwd=project)
    assert run(project / "a.out").stdout == EXPECTED


def test_cmake(project):
    run(program("cmake"), "-B", "build", f"-DCMAKE_PREFIX_PATH={STAGE}", cwd=project)
    run("cmake", "--build", "build", cwd=project)
    for name, shared in [("with_shared", True), ("with_static", False)]:
        assert run(project / "build" / name).stdout == EXPECTED
        assert needs_shared_library(project / "build" / name) == shared


@pytest.mark.parametrize(
    ("compiler", "language", "standard"), [("cc", "c", "c99"), ("c++", "c++", "c++11")]
)
def test_header_is_strictly_conforming(project, compiler, language, standard):
    strict = ["-x", language, f"-std={standard}", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    flags = pkg_config("--cflags", "--libs", "pqhybrid")
    run(program(compiler), *strict, "main.c", *flags, cwd=project)
    assert run(project / "a.out", env={"LD_LIBRARY_PATH": LIB}).stdout == EXPECTED


def test_every_status_must_be_used():
    header = (STAGE / "include" / "pqhybrid.h").read_text()
    marks = re.findall(r"(\S+)\s+pqh_status pqh_\w+\(", header)
    assert set(marks) == {"PQH_MUST_USE"}
    source = "#include <pqhybrid.h>\nvoid f(void) { pqh_verify(0, 0, 0, 0, 0, 0, 0); }"
    flags = pkg_config("--cflags", "pqhybrid")
    done = run("cc", *flags, "-xc", "-S", "-o", "-", "-", input=source)
    assert "unused-result" in done.stderr


def test_libraries_export_the_header_and_nothing_else():
    names = declared(STAGE / "include" / "pqhybrid.h")
    assert "pqh_sign" in names
    assert defined(LIB / "libpqhybrid.a") == names
    symbols = [each.partition("@@") for each in defined("-D", LIB / "libpqhybrid.so.1")]
    versions = {name: version for name, _, version in symbols if version}
    assert set(versions) == names
    assert {name for name, _, version in symbols if not version} == set(versions.values())


def test_a_symbol_keeps_its_version():
    """Add a line to symbols.txt for each new export. A released line never changes."""
    symbols = {each for each in defined("-D", LIB / "libpqhybrid.so.1") if "@@" in each}
    assert symbols == set((HERE / "frozen" / "symbols.txt").read_text().split())
    first = {f"{name}@@PQHYBRID_1.0" for name in declared(HERE / "frozen" / "pqhybrid.h")}
    assert {each for each in symbols if each.endswith("_1.0")} == first


def test_the_first_release_s_interface_still_holds(project):
    frozen, current = HERE / "frozen" / "pqhybrid.h", STAGE / "include" / "pqhybrid.h"
    assert declared(frozen) <= declared(current)
    assert constants(frozen) <= constants(current)
    # The compiler refuses a second declaration that differs from the first.
    both = f'#include "{current}"\n#undef PQHYBRID_H\n#include "{frozen}"\n'
    run("cc", "-std=c11", "-Werror", "-fsyntax-only", "-xc", "-", input=both)
    executable = compile_c(project / "main", f"-I{frozen.parent}", project / "main.c")
    assert run(executable).stdout == EXPECTED


def test_shared_library_is_hardened_and_needs_only_the_system():
    elf = run("readelf", "-dlW", LIB / "libpqhybrid.so").stdout
    assert "Library soname: [libpqhybrid.so.1]" in elf
    assert re.search(r"GNU_STACK.* RW ", elf)
    assert "GNU_RELRO" in elf
    assert "TEXTREL" not in elf
    for name in re.findall(r"Shared library: \[(.*)\]", elf):
        assert re.match(r"(libc|libm|libdl|libpthread|libgcc_s|ld-linux[\w-]*)\.so", name)


def test_install_honours_destdir_and_an_awkward_prefix(project, tmp_path):
    prefix, destdir = tmp_path / "R&D tools", tmp_path / "package root"
    profile = STAGE.name.removeprefix("stage-")
    # -o: the libraries were built for the stage, and cargo need not be asked again.
    make = ["make", "-o", "build-c", "install-c", f"PROFILE={profile}"]
    run(*make, f"PREFIX={prefix}", f"DESTDIR={destdir}", cwd=ROOT, env={"MAKEFLAGS": ""})
    assert not prefix.exists()
    os.rename(f"{destdir}{prefix}", prefix)
    for package in ["pqhybrid", "pqhybrid-static"]:
        executable = compile_c(project / "main", project / "main.c", package=package, prefix=prefix)
        assert run(executable).stdout == EXPECTED
