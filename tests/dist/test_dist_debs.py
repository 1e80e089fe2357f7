"""The release's Debian packages. tests/cli/test_cli_deb.py checks what all our packages share."""

import json
import shutil
import sys

import pytest
from support import ROOT, run

from tools.dist.debs import ARCHITECTURES, BINARIES
from tools.dist.layout import DIST, VERSION
from tools.dist.targets import GLIBC, TARGETS


def deb(target):
    return DIST / f"pqhybrid_{VERSION}_{ARCHITECTURES[target.arch]}.deb"


@pytest.fixture(params=[t for t in TARGETS if t.libc == "glibc"], ids=lambda target: target.arch)
def target(request, released):
    return request.param if request.param in released else pytest.skip("not among TARGETS")


def test_it_holds_the_releases_binaries(target, unpacked, tmp_path):
    run("dpkg-deb", "--raw-extract", deb(target), tmp_path)
    for name in [*BINARIES, "lib/libpqhybrid.a"]:
        assert (tmp_path / "usr" / name).read_bytes() == (unpacked(target) / name).read_bytes()
    assert "prefix=/usr\n" in (tmp_path / "usr/lib/pkgconfig/pqhybrid.pc").read_text()
    run("md5sum", "--check", "--strict", "DEBIAN/md5sums", cwd=tmp_path)
    assert run("dpkg-deb", "--field", deb(target), "Depends").stdout == f"libc6 (>= {GLIBC})\n"


def test_another_folder_and_umask_give_the_same_bytes(target, unpacked, tmp_path):
    shutil.copytree(unpacked(target), tmp_path / "dist/tree" / target.triple, symlinks=True)
    script = f"from tools.dist import debs, targets; debs.build(targets.chosen({target.triple!r}))"
    env = {"DIST": tmp_path, "CARGO_TARGET_DIR": tmp_path}
    run(sys.executable, "-c", script, cwd=ROOT, env=env, umask=0o077)
    assert (tmp_path / deb(target).name).read_bytes() == deb(target).read_bytes()


def test_the_unpacked_command_turns_the_provider_on(host, tmp_path):
    run("dpkg-deb", "--extract", deb(host), tmp_path)
    command, config = tmp_path / "usr/bin/pqhybrid", tmp_path / "openssl.cnf"
    run(command, "tls", "config", "-o", config)
    assert str(tmp_path / "usr/lib/ossl-modules/pqhybrid.so") in config.read_text()
    done = run(command, "tls", "check", "--json", env={"OPENSSL_CONF": config})
    assert json.loads(done.stdout)["group"] == "X25519MLKEM768"
