"""These tests read a finished release: DIST is its folder, and TARGETS what it was built for."""

import os
import platform
import shutil
import sys

import pytest
import support

from tools.dist.layout import DIST, VERSION
from tools.dist.targets import chosen


@pytest.fixture(scope="session")
def released():
    return chosen(os.environ.get("TARGETS", ""))


@pytest.fixture(scope="session")
def host(released):
    """The target that runs on this machine."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    arch = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    libc = (platform.libc_ver()[0] or "musl") if system == "linux" else None
    for target in released:
        if (target.system, target.arch, target.libc) == (system, arch, libc):
            return target
    if os.environ.get("TARGETS"):
        pytest.skip("TARGETS leaves this machine out")
    pytest.fail(f"no target is {system} on {arch} with {libc}")


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Returns the tree in a target's archive."""
    folder = tmp_path_factory.mktemp("trees")

    def unpack(target):
        name = f"pqhybrid-{VERSION}-{target.triple}"
        if not (folder / name).exists():
            suffix = "zip" if target.system == "windows" else "tar.gz"
            shutil.unpack_archive(DIST / f"{name}.{suffix}", folder)
        return folder / name

    return unpack


class GoProject:
    """A user's module, on a machine that has neither our library nor pkg-config."""

    module = "github.com/pqhybrid/pqhybrid/go"

    def __init__(self, folder, proxy):
        self.folder = shutil.copytree(support.ROOT / "tests/go/consumer", folder / "project")
        self.env = {
            "GOPROXY": proxy.as_uri(),
            "GONOSUMDB": "github.com/pqhybrid/pqhybrid",
            "GOMODCACHE": folder / "with a space",
            "GOFLAGS": "-modcacherw -buildvcs=false",
            "CGO_ENABLED": "1",
            "PKG_CONFIG": "false",
        }
        self.go("mod", "init", "example.com/consumer")
        self.go("get", self.module)

    def go(self, *arguments, check=True, **env):
        command = [support.program("go"), *arguments]
        return support.run(*command, cwd=self.folder, env=self.env | env, check=check)


@pytest.fixture(scope="session")
def go_project(tmp_path_factory):
    return lambda proxy=DIST / "goproxy": GoProject(tmp_path_factory.mktemp("go"), proxy)
