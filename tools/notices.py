"""Prints THIRD-PARTY-NOTICES.md: the crates that are linked into what we ship, and their terms."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from .dist.targets import TARGETS

SHIPPED = ["ffi", "python", "openssl", "cli", "kotlin"]
INTRODUCTION = """\
# Third-party notices

pqhybrid's packages contain the Rust standard library (MIT or Apache-2.0) and some of the crates
below, unmodified. Each crate's source is published on crates.io under its name and version.
Where a crate offers Apache-2.0 as a choice, we take it; that text is in LICENSE-APACHE. Other
licences and all NOTICE files follow the table. The uniffi crates, which only the jar contains,
are under the MPL 2.0 (https://mozilla.org/MPL/2.0/). The prebuilt packages also contain parts
of their compiler's runtime: LLVM's libunwind (Apache-2.0 with the LLVM exception) and Zig's, or on
Windows GCC's (under its runtime exception) and MinGW-w64's. `make notices` writes this file.

| Crate | Version | Licence |
|---|---|---|"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def linked_crates() -> list[dict[str, Any]]:
    packages = [f"--package=pqhybrid-{name}" for name in SHIPPED]
    targets = [f"--target={target.triple}" for target in TARGETS]
    tree = cargo("tree", *packages, *targets, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    metadata = json.loads(cargo("metadata", "--format-version=1"))
    return [
        crate
        for crate in sorted(
            metadata["packages"], key=lambda crate: (crate["name"], crate["version"])
        )
        if crate["source"] and (crate["name"], crate["version"]) in linked
    ]


def notices(crate: dict[str, Any]) -> list[str]:
    terms = crate["license"]
    apache_suffices = "AND" not in terms and "Apache-2.0" in re.split(" OR |/", terms)
    prefixes = ("NOTICE",) if apache_suffices else ("NOTICE", "LICEN", "COPYING")
    files = sorted(Path(crate["manifest_path"]).parent.iterdir())
    return [path.read_text().strip() for path in files if path.name.upper().startswith(prefixes)]


def main() -> None:
    print(INTRODUCTION)
    users: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates():
        print(f"| {crate['name']} | {crate['version']} | {crate['license']} |")
        for text in notices(crate):
            users[text].append(crate["name"])
    for path in sorted(Path(__file__).with_name("runtime-notices").iterdir()):
        users[path.read_text().strip()].append(path.stem)
    for text, names in users.items():
        print(f"\n## {', '.join(names)}\n\n````text\n{text}\n````")


if __name__ == "__main__":
    main()
