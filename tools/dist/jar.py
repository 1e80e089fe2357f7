"""The jar: the Kotlin that uniffi generates, and a native library for each platform.

`make jar` runs this module on the library that it has built.
"""

import os
import platform
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .layout import DIST, NOTICES, ROOT, VERSION, WORK, emptied, parts, run
from .targets import Target
from .toolchain import llvm

SOURCE = ROOT / "bindings" / "kotlin"
FOLDER = WORK / "jar"
LIBRARY = "pqhybrid_jvm"
JNA_SYSTEMS = {"linux": "linux", "windows": "win32", "macos": "darwin"}


def resource(system: str, processor: str, file: str, musl: bool) -> Path:
    """Where JNA looks for a library, under the name that library_name.kt asks for."""
    folder = FOLDER / "resources" / f"{JNA_SYSTEMS[system]}-{processor.replace('_', '-')}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / (file.replace(LIBRARY, f"{LIBRARY}_musl") if musl else file)


def generate_kotlin(library: Path) -> None:
    """The interface is the same in every library, but is lost from a stripped ELF file."""
    bindgen = SOURCE / "bindgen"
    cargo = [os.environ.get("CARGO", "cargo"), "run", "--locked"]
    cargo += [
        f"--manifest-path={bindgen / 'Cargo.toml'}",
        f"--target-dir={WORK.parent / 'bindgen'}",
    ]
    run(*cargo, "--", library, bindgen / "config.toml", FOLDER / "kotlin")

    generated = FOLDER / "kotlin" / "pqhybrid" / "pqhybrid.kt"
    fixed_name = f'return "{LIBRARY}"'
    code = generated.read_text()
    if code.count(fixed_name) != 1:
        raise SystemExit(f"uniffi no longer names the library with `{fixed_name}`")
    code = code.replace(fixed_name, "return nativeLibraryName()")
    generated.write_text(code + (SOURCE / "library_name.kt").read_text())


def package() -> None:
    notices = emptied(FOLDER / "resources" / "META-INF")
    for notice in NOTICES:
        shutil.copyfile(notice, notices / notice.name)
    maven = [os.environ.get("MVN", "mvn"), "--batch-mode", "--quiet"]
    # A copy, since the jar holds the file with its permissions, which differ between checkouts.
    run(*maven, "--file", shutil.copyfile(SOURCE / "pom.xml", FOLDER / "pom.xml"), "package")
    name = f"pqhybrid-{VERSION}.jar"
    DIST.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(FOLDER / "build" / name, DIST / name)


def build(targets: Sequence[Target]) -> None:
    emptied(FOLDER)
    libraries = {target: parts(target) / target.shared_library(LIBRARY) for target in targets}
    for target, library in libraries.items():
        packed = resource(target.system, target.arch, library.name, target.libc == "musl")
        if target.system == "linux":
            run(llvm("llvm-strip"), "-o", packed, library)
        else:
            shutil.copyfile(library, packed)
    generate_kotlin(libraries[targets[0]])
    package()


if __name__ == "__main__":
    built = Path(sys.argv[1])
    os.umask(0o022)
    emptied(FOLDER)
    on_musl = platform.libc_ver()[0] != "glibc"
    run("strip", "-o", resource("linux", platform.machine(), built.name, on_musl), built)
    generate_kotlin(built)
    package()
