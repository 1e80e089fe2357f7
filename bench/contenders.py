"""Builds and starts the workers of bench/primitives. A peer's name carries its version."""

import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from harness import BUILD, PEERS, ROOT, STAGE, TARGET, Report, Word, Worker, call

SOURCES = ROOT / "bench" / "primitives"


def compile_c(source: str, name: str, prefix: Path, *libraries: Word) -> Path:
    program = BUILD / name
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-isystem", f"{prefix}/include"]
    link = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", *libraries]
    call("cc", *flags, SOURCES / source, "-o", program, *link)
    return program


def c_abi(report: Report) -> Worker:
    return report.worker("pqhybrid", compile_c("ours.c", "ours", STAGE, "-lpqhybrid"))


def openssl(report: Report, release: str) -> Worker:
    prefix = PEERS / f"openssl-{release}"
    name = " ".join(call(prefix / "bin" / "openssl", "version").split()[:2])
    return report.worker(name, compile_c("openssl.c", f"openssl-{release}", prefix, "-lcrypto"))


def from_crate(report: Report, library: str, title: str, *libraries: str) -> Worker:
    call(ROOT / "tests" / "peers" / "build-from-crate.sh", PEERS, library)
    crate = (PEERS / library / "VERSION").read_text().strip()
    program = compile_c(f"{library}.c", library, PEERS / library, *libraries)
    return report.worker(f"{title} ({crate})", program)


def boringssl(report: Report) -> Worker:
    return from_crate(report, "boringssl", "BoringSSL", "-lcrypto", "-lstdc++")


def liboqs(report: Report) -> Worker:
    return from_crate(report, "liboqs", "liboqs", "-loqs")


def go(report: Report, library: str) -> Worker:
    folder, program = SOURCES / "go", BUILD / "primitives-go"
    # Go's cache does not notice a changed archive, but it links again when the program is gone.
    program.unlink(missing_ok=True)
    call("go", "build", "-o", program, cwd=folder)
    circl = call(
        "go", "list", "-m", "-f", "{{.Version}}", "github.com/cloudflare/circl", cwd=folder
    )
    names = {
        "pqhybrid": "pqhybrid",
        "standard": call("go", "env", "GOVERSION"),
        "circl": f"CIRCL {circl}",
    }
    return report.worker(names[library], program, library)


def python(report: Report, library: str) -> Worker:
    name = library if library == "pqhybrid" else f"{library} {version(library)}"
    return report.worker(name, sys.executable, SOURCES / "python_worker.py", library)


def rust(report: Report, engine: str) -> Worker:
    """The core on the `aws-lc` or `portable` engine, or `aws-lc-rs` called directly."""
    features = ["--no-default-features"] if engine == "portable" else []
    call(
        "cargo",
        "build",
        "--quiet",
        "--locked",
        "--release",
        "-p",
        "pqhybrid-bench",
        *features,
        cwd=ROOT,
    )
    program = BUILD / f"rust-{engine}"
    shutil.copy(TARGET / "release" / "pqhybrid-bench", program)
    locked = re.findall(r'name = "aws-lc-rs"\nversion = "(.*)"', (ROOT / "Cargo.lock").read_text())
    name = f"aws-lc-rs {locked[0]}" if engine == "aws-lc-rs" else f"core ({engine})"
    return report.worker(name, program, engine)
