"""Each package, installed and run on this machine. The workflows run this file on every system."""

import hashlib
import os
import sys
from pathlib import Path

import pytest
from jvm.released_jar import golden_arguments
from support import ROOT, program, run

from tools.dist.layout import DIST

# What the programs in C, Go and Java all print.
EXPECTED = "secret 32, ciphertext 1120, signature 3373\n"


def test_the_checksums_cover_every_file():
    lines = (DIST / "SHA256SUMS").read_text().splitlines()
    files = [path for path in DIST.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    assert sorted(lines) == sorted(
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(DIST).as_posix()}"
        for file in files
    )


def test_the_command(host, unpacked, tmp_path):
    def command(words, check=True):
        executable = unpacked(host) / "bin" / host.program("pqhybrid")
        return run(executable, *words.split(), cwd=tmp_path, check=check)

    (tmp_path / "message").write_text("hello")
    command("keygen MLDSA65-Ed25519-SHA512 -o key.pem")
    command("pubkey key.pem -o public.pem")
    command("sign -k key.pem -o signature message")
    command("verify -k public.pem -s signature message")
    (tmp_path / "message").write_text("jello")
    assert command("verify -k public.pem -s signature message", check=False).returncode == 1


@pytest.mark.parametrize("linking", ["static", "shared"])
def test_the_c_library(host, unpacked, tmp_path, linking):
    tree, executable = unpacked(host), tmp_path / host.program("main")
    flags = [tree / "lib/libpqhybrid.a", *(f"-l{name}" for name in host.system_libraries)]
    if linking == "shared":
        flags = [f"-L{tree / 'lib'}", "-lpqhybrid"]
        flags += [] if host.system == "windows" else [f"-Wl,-rpath,{tree / 'lib'}"]
    source = ROOT / "tests/c/consumer/main.c"
    run(program("gcc"), f"-I{tree / 'include'}", "-o", executable, source, *flags)
    path = os.pathsep.join([str(tree / "bin"), os.environ["PATH"]])
    assert run(executable, env={"PATH": path}).stdout == EXPECTED


def test_the_wheel(host, tmp_path):
    only_ours = ["--no-index", "--only-binary=:all:", f"--find-links={DIST}"]
    run(sys.executable, "-m", "pip", "install", *only_ours, f"--target={tmp_path}", "pqhybrid")
    env = {"PYTHONPATH": tmp_path}
    found = run(sys.executable, "-c", "import pqhybrid; print(pqhybrid.__file__)", env=env).stdout
    assert Path(found.strip()).is_relative_to(tmp_path)
    run(sys.executable, "-m", "pytest", "tests/golden/test_golden_keys.py", env=env, cwd=ROOT)


def test_the_go_module(host, go_project):
    project = go_project()
    assert project.go("run", ".").stdout == EXPECTED
    assert "--- PASS: Example" in project.go("test", "-count=1", "-v", project.module).stdout


def test_the_jar(host, tmp_path):
    assert run(program("java"), *golden_arguments(tmp_path)).stdout == EXPECTED
