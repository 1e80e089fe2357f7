"""Runs cargo for one target."""

import json
import os
import shutil
from pathlib import Path

from .layout import parts, run
from .targets import Target
from .toolchain import BUILD, environment

ENGINE_FLAGS = os.environ.get("ENGINE_FLAGS", "").split()


def output(target: Target) -> Path:
    return BUILD / target.triple / "release"


def cargo(target: Target, command: str, *arguments: str) -> str:
    flags = ["--locked", "--release", "--target", target.triple, *ENGINE_FLAGS]
    return run("cargo", command, *flags, *arguments, env=environment(target))


def packages(target: Target, *names: str) -> None:
    """One at a time, as cargo would otherwise give each the features that another asks for."""
    for name in names:
        cargo(target, "build", f"--package=pqhybrid-{name}")


def keep_part(target: Target, file: Path, name: str) -> None:
    parts(target).mkdir(parents=True, exist_ok=True)
    shutil.copy(file, parts(target) / name)


def jvm_library(target: Target) -> None:
    name = target.shared_library("pqhybrid_jvm")
    options = {
        # uniffi's generator reads the symbol table. The jar gets a stripped copy.
        "linux": ["--config", 'profile.release.package.pqhybrid-kotlin.strip="none"'],
        "windows": [],
        # The library would otherwise name itself by the path where it was built.
        "macos": ["--", f"-Clink-arg=-Wl,-install_name,@rpath/{name}"],
    }
    cargo(target, "rustc", "--package=pqhybrid-kotlin", "--lib", *options[target.system])
    keep_part(target, output(target) / name, name)


def core_tests(target: Target) -> None:
    report = "--message-format=json-render-diagnostics"
    lines = cargo(target, "test", "--no-run", "--package=pqhybrid", "--lib", report).splitlines()
    (program,) = filter(None, (json.loads(line).get("executable") for line in lines))
    keep_part(target, Path(program), target.program("core-tests"))
