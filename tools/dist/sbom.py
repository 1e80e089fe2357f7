"""The release's bill of materials, in CycloneDX: the code that is linked into its packages."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

import tomllib

from .compile import ENGINE_FLAGS
from .layout import DIST, ROOT, VERSION, run
from .targets import Target
from .toolchain import MINGW, rustc

Json = dict[str, Any]
PROVIDER, JAR = "pqhybrid-openssl", "pqhybrid-kotlin"
SHIPPED = ["pqhybrid-ffi", "pqhybrid-python", "pqhybrid-cli", PROVIDER, JAR]
OUR_LICENCE = "MIT OR Apache-2.0"
MAVEN_LICENCES = {"kotlin-stdlib": "Apache-2.0", "jna": "Apache-2.0 OR LGPL-2.1-or-later"}


def component(kind: str, name: str, release: str, licence: str | None, **more: Any) -> Json:
    """`kind` is the type of its package URL, with the namespace if it has one."""
    purl = f"pkg:{kind}/{name}@{quote(release)}"
    terms = {"licenses": [{"expression": licence}]} if licence else {}
    identity = {"bom-ref": purl, "purl": purl, "name": name, "version": release}
    return {"type": "library", **identity, **terms, **more}


class Graph:
    def __init__(self) -> None:
        self.components: dict[str, Json] = {}
        self.edges: dict[str, set[str]] = defaultdict(set)

    def add(self, user: Json, used: Json) -> None:
        self.components[used["bom-ref"]] = used
        self.edges[user["bom-ref"]].add(used["bom-ref"])


def bundled_library(crate: Json) -> Json | None:
    """The C library inside a crate. Advisories name the library, and not the crate."""
    if crate["name"] == "aws-lc-sys":
        header = Path(crate["manifest_path"]).parent / "aws-lc/include/openssl/base.h"
        (release,) = re.findall(r'#define AWSLC_VERSION_NUMBER_STRING "(.*)"', header.read_text())
        return component("github/aws", "aws-lc", f"v{release}", crate["license"])
    if crate["name"] == "blst":
        return component("github/supranational", "blst", f"v{crate['version']}", crate["license"])
    return None


def crates() -> dict[tuple[str, str], tuple[Json, Json | None]]:
    """Each crate of the workspace's lock file by name and version, with the library inside it."""
    locked = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    checksums = {(crate["name"], crate["version"]): crate.get("checksum") for crate in locked}
    found = {}
    for crate in json.loads(run("cargo", "metadata", "--locked", "--format-version=1"))["packages"]:
        key = crate["name"], crate["version"]
        licence = crate["license"] and re.sub(" ?/ ?", " OR ", crate["license"])
        if checksums[key]:
            hashes = [{"alg": "SHA-256", "content": checksums[key]}]
            found[key] = component("cargo", *key, licence, hashes=hashes), bundled_library(crate)
        else:
            # Ours are not on crates.io, where the same name may be someone else's.
            found[key] = component("generic/pqhybrid", *key, licence), None
    return found


def linked(package: str, targets: Sequence[Target]) -> list[tuple[int, str, str]]:
    """The depth, name and version of each crate in the package's tree, depth first."""
    flags = ["--locked", "--edges=normal,no-proc-macro", "--prefix=depth", *ENGINE_FLAGS]
    flags += [f"--target={target.triple}" for target in targets]
    lines = re.findall(r"(?m)^(\d+)(\S+) v(\S+)", run("cargo", "tree", "-p", package, *flags))
    return [(int(depth), name, release) for depth, name, release in lines]


def runtimes(targets: Sequence[Target]) -> list[Json]:
    """What the compilers link in."""
    found = [component("generic", "rust-std", rustc("release"), "MIT OR Apache-2.0")]
    if any(target.zig for target in targets):
        licence = "MIT AND Apache-2.0 WITH LLVM-exception"
        about = "Zig's compiler runtime, and the LLVM libunwind that it comes with"
        found.append(component("generic", "zig", version("ziglang"), licence, description=about))
    if any(target.zig is None for target in targets):
        macros = run(MINGW, "-dM", "-E", "-include", "_mingw.h", "-xc", "/dev/null")

        def release(*names: str) -> str:
            return ".".join(re.findall(rf"#define {name} (\d+)", macros)[0] for name in names)

        mingw = release(*(f"__MINGW64_VERSION_{part}" for part in ("MAJOR", "MINOR", "BUGFIX")))
        about = "MinGW-w64's runtime and winpthreads, on Windows"
        found.append(component("generic", "mingw-w64", mingw, None, description=about))
        licence = "GPL-3.0-or-later WITH GCC-exception-3.1"
        about = "GCC's runtime and unwinder, on Windows"
        found.append(
            component("generic", "libgcc", release("__GNUC__"), licence, description=about)
        )
    return found


def maven_dependencies() -> list[Json]:
    """The jar needs these, and does not contain them."""
    pom = ElementTree.parse(ROOT / "bindings/kotlin/pom.xml")
    found = []
    for entry in pom.iterfind("{*}dependencies/{*}dependency"):
        group, name, release = (
            entry.findtext(f"{{*}}{field}", "") for field in ("groupId", "artifactId", "version")
        )
        if release.startswith("${"):
            release = pom.findtext(f"{{*}}properties/{{*}}{release[2:-1]}", "")
        found.append(component(f"maven/{group}", name, release, MAVEN_LICENCES[name], group=group))
    return found


def build(targets: Sequence[Target]) -> None:
    release = component("generic", "pqhybrid", VERSION, OUR_LICENCE)
    graph, known = Graph(), crates()
    for package in SHIPPED:
        if built := [target for target in targets if package != PROVIDER or target.has_provider]:
            users = [release]
            for depth, name, number in linked(package, built):
                crate, library = known[name, number]
                graph.add(users[depth], crate)
                users[depth + 1 :] = [crate]
                if library:
                    graph.add(crate, library)
    for runtime in runtimes(targets):
        graph.add(release, runtime)
    for dependency in maven_dependencies():
        graph.add(known[JAR, VERSION][0], dependency)

    # It has no serial number and no time, which would differ from build to build.
    triples = [{"name": "pqhybrid:target", "value": target.triple} for target in targets]
    references = sorted(graph.components)
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"component": release, "properties": triples},
        "components": [graph.components[reference] for reference in references],
        "dependencies": [
            {"ref": reference, "dependsOn": sorted(graph.edges[reference])}
            for reference in [release["bom-ref"], *references]
        ],
    }
    (DIST / f"pqhybrid-{VERSION}.cdx.json").write_text(json.dumps(document, indent=1) + "\n")
