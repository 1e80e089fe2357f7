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


def cargo(target: Target, *arguments: str) -> str:
    flags = ["--locked", "--release", "--target", target.triple, *ENGINE_FLAGS]
    return run("cargo", *arguments, *flags, env=environment(target))


def packages(target: Target, *names: str) -> None:
    """One at a time, as cargo would otherwise give each the features that another asks for."""
    for name in names:
        cargo(target, "build", f"--package=pqhybrid-{name}")


def keep_part(target: Target, file: Path, name: str) -> None:
    parts(target).mkdir(parents=True, exist_ok=True)
    shutil.copy(file, parts(target) / name)


def jvm_library(target: Target) -> None:
    # uniffi's generator reads the symbol table of a Linux library. The jar gets a stripped copy.
    unstripped = ["--config", 'profile.release.package.pqhybrid-kotlin.strip="none"']
    cargo(target, "build", "--package=pqhybrid-kotlin", *(unstripped if target.libc else []))
    name = target.shared_library("pqhybrid_jvm")
    keep_part(target, output(target) / name, name)


def core_tests(target: Target) -> None:
    report = "--message-format=json-render-diagnostics"
    lines = cargo(target, "test", "--no-run", "--package=pqhybrid", "--lib", report).splitlines()
    (program,) = filter(None, (json.loads(line).get("executable") for line in lines))
    keep_part(target, Path(program), target.program("core-tests"))
