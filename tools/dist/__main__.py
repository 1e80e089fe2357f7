"""`python -m tools.dist STEP [TARGETS]`, for the targets in mk/dist.mk."""

import argparse
import hashlib
import os
import shutil

from . import compile, debs, goproxy, jar, sbom, toolchain, tree, wheels
from .layout import DIST, run
from .targets import Target, chosen


def everything(targets: list[Target]) -> None:
    # Now, and not after the long builds.
    for program in ("java", "mvn", "dpkg-deb", "readelf"):
        if not shutil.which(program):
            raise SystemExit(f"`make dist` needs {program}: see docs/install.md")
    for target in targets:
        print(f"building for {target.triple}", flush=True)
        tree.add_library(target)
        tree.add_programs(target)
        tree.pack(target)
        compile.jvm_library(target)
        wheels.build(target)
        if target.libc == "glibc":
            wheels.build(target, "--interpreter", wheels.FREE_THREADED)
    wheels.build_sources()
    for package in (goproxy, debs, jar, sbom):
        package.build(targets)
    write_checksums()


def go_modules(targets: list[Target]) -> None:
    for target in targets:
        if target.go:
            tree.add_library(target)
    goproxy.build(targets)
    write_checksums()


def wheel(targets: list[Target]) -> None:
    for target in targets:
        wheels.build(target)
    wheels.build_sources()


def test_programs(targets: list[Target]) -> None:
    for target in targets:
        if target.system != "macos":
            compile.core_tests(target)


def write_checksums() -> None:
    sums = DIST / "SHA256SUMS"
    files = sorted(path for path in DIST.rglob("*") if path.is_file() and path != sums)
    lines = (
        f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f.relative_to(DIST)}\n" for f in files
    )
    sums.write_text("".join(lines))


def main() -> None:
    steps = {"all": everything, "go": go_modules, "wheel": wheel, "tests": test_programs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("targets", nargs="?", default="", type=chosen)
    arguments = parser.parse_args()
    os.umask(0o022)
    DIST.mkdir(parents=True, exist_ok=True)
    toolchain.install(arguments.targets)
    # Before any build, since the flags name the folder that this fills.
    run("cargo", "fetch", "--locked", "--quiet")
    steps[arguments.step](arguments.targets)


if __name__ == "__main__":
    main()
