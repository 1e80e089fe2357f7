"""The Go modules, through dist/goproxy. tests/platforms cross-compiles with them."""

import hashlib
import re
import shutil
import sys
import zipfile

import pytest
from support import ROOT, run

from tools.dist.goproxy import MODULE, RELEASE
from tools.dist.layout import DIST, NOTICES

EXPECTED = "secret 32, ciphertext 1120, signature 3373\n"


@pytest.fixture(scope="module")
def with_archives(released):
    return [target for target in released if target.go] or pytest.skip("no target serves Go")


@pytest.fixture(scope="module")
def project(go_project, with_archives):
    return go_project()


def packed(module, name):
    with zipfile.ZipFile(DIST / "goproxy" / module / "@v" / f"{RELEASE}.zip") as archive:
        return archive.read(f"{module}@{RELEASE}/{name}")


def linked(project, platform, *flags):
    """The archives' modules and the pkg-config packages that a build for `platform` takes."""
    system, processor = platform.split("-")
    template = '{{join .Imports " "}} {{join .CgoPkgConfig " "}}'
    done = project.go("list", *flags, "-f", template, MODULE, GOOS=system, GOARCH=processor)
    return [word for word in done.stdout.split() if "pqhybrid" in word]


def needed(executable):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", executable).stdout)


def test_each_module_holds_its_archive_and_the_notices(with_archives, unpacked):
    for target in with_archives:
        module = f"{MODULE}/lib/{target.go}"
        archive, source = packed(module, "libpqhybrid.a"), packed(module, "lib.go").decode()
        assert archive == (unpacked(target) / "lib/libpqhybrid.a").read_bytes()
        assert hashlib.sha256(archive).hexdigest() in source
        assert ("untested" in source) == (target.system == "macos")
        for notice in NOTICES:
            assert packed(module, notice.name) == packed(MODULE, notice.name) == notice.read_bytes()


def test_each_platform_links_its_own_archive(project, with_archives):
    for target in with_archives:
        assert linked(project, target.go) == [f"{MODULE}/lib/{target.go}"]
        assert linked(project, target.go, "-tags=pqhybrid_dynamic") == ["pqhybrid"]


@pytest.mark.parametrize(
    "platform", ["freebsd-amd64", "darwin-amd64", "android-arm64", "ios-arm64"]
)
def test_other_platforms_ask_pkg_config(project, platform):
    assert linked(project, platform) == ["pqhybrid-static"]


def test_the_generated_files_are_formatted(project):
    assert run("gofmt", "-l", project.env["GOMODCACHE"]).stdout == ""


def test_the_manual_is_enough(host, tmp_path):
    manual = (ROOT / "docs/go.md").read_text()
    install, program = (re.search(f"```{kind}\n(.*?)```", manual, re.S)[1] for kind in ("sh", "go"))
    (tmp_path / "main.go").write_text(program)
    env = {"DIST": DIST, "GOPROXY": "off", "PKG_CONFIG": "false", "GOMODCACHE": tmp_path / ".mod"}
    script = f"go mod init example.com/hello\n{install}\ngo run ."
    done = run("bash", "-euc", script, cwd=tmp_path, env=env | {"GOFLAGS": "-modcacherw"})
    assert done.stdout == "same secret: true\nverified with MLDSA65-Ed25519-SHA512\n"


def test_static_linking(host, project):
    project.go("build", "-o", "static", "-ldflags=-extldflags=-static")
    assert needed(project.folder / "static") == []
    assert run(project.folder / "static").stdout == EXPECTED


def test_the_shared_library_by_build_tag(host, project, unpacked):
    libraries = unpacked(host) / "lib"
    settings = {"PKG_CONFIG": "pkg-config", "PKG_CONFIG_PATH": libraries / "pkgconfig"}
    project.go("build", "-o", "dynamic", "-tags=pqhybrid_dynamic", **settings)
    assert "libpqhybrid.so.1" in needed(project.folder / "dynamic")
    assert run(project.folder / "dynamic", env={"LD_LIBRARY_PATH": libraries}).stdout == EXPECTED


def test_without_cgo_the_one_error_says_so(project):
    done = project.go("build", ".", CGO_ENABLED="0", check=False)
    [error] = [line for line in done.stderr.splitlines() if not line.startswith("#")]
    assert "pqhybrid needs cgo: set CGO_ENABLED=1" in error


def test_tidy_then_vendor_then_no_proxy(host, go_project, with_archives):
    project = go_project()
    for step in ("tidy", "verify", "vendor"):
        project.go("mod", step)
    vendored = (project.folder / "vendor" / MODULE).glob("lib/*/libpqhybrid.a")
    assert {file.parent.name for file in vendored} == {target.go for target in with_archives}
    shutil.rmtree(project.env["GOMODCACHE"])
    assert project.go("run", ".", GOPROXY="off").stdout == EXPECTED


def test_a_proxy_of_one_target_is_complete(host, unpacked, go_project, tmp_path):
    shutil.copytree(unpacked(host), tmp_path / "target/dist/tree" / host.triple)
    script = (
        f"from tools.dist import goproxy, targets; goproxy.build(targets.chosen({host.triple!r}))"
    )
    env = {"DIST": tmp_path / "dist", "CARGO_TARGET_DIR": tmp_path / "target"}
    run(sys.executable, "-c", script, cwd=ROOT, env=env, umask=0o077)
    project = go_project(tmp_path / "dist/goproxy")
    project.go("mod", "tidy")
    assert project.go("run", ".").stdout == EXPECTED
    assert linked(project, "windows-amd64") == ["pqhybrid-static"]

    # Made in another folder and under another umask, the archive's module is the same.
    module = f"goproxy/{MODULE}/lib/{host.go}/@v/{RELEASE}.zip"
    assert (tmp_path / "dist" / module).read_bytes() == (DIST / module).read_bytes()
