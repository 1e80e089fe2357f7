"""The platforms that a release covers."""

from dataclasses import dataclass
from typing import Literal

GLIBC = "2.17"
MACOS = "11.0"


@dataclass(frozen=True)
class Target:
    triple: str
    system: Literal["linux", "windows", "macos"]
    libc: Literal["glibc", "musl", None]
    # What Zig calls it. None where MinGW compiles, as it will for those who link our archive.
    zig: str | None
    # GOOS-GOARCH, if Go's module holds this target's archive. A glibc archive suits musl too.
    go: str | None

    @property
    def arch(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def has_provider(self) -> bool:
        return self.libc == "glibc"

    @property
    def system_libraries(self) -> list[str]:
        """What a program that links the static archive must link too."""
        return {
            "linux": ["pthread", "dl", "m"],
            # The archive, by its name, so that no program needs MinGW's DLL of it.
            "windows": [":libwinpthread.a", "ws2_32", "ntdll", "userenv", "bcrypt", "advapi32"],
            "macos": [],
        }[self.system]

    def program(self, name: str) -> str:
        return f"{name}.exe" if self.system == "windows" else name

    def shared_library(self, name: str) -> str:
        forms = {"linux": "lib{}.so", "windows": "{}.dll", "macos": "lib{}.dylib"}
        return forms[self.system].format(name)


TARGETS = [
    Target(
        "x86_64-unknown-linux-gnu", "linux", "glibc", f"x86_64-linux-gnu.{GLIBC}", "linux-amd64"
    ),
    Target(
        "aarch64-unknown-linux-gnu", "linux", "glibc", f"aarch64-linux-gnu.{GLIBC}", "linux-arm64"
    ),
    Target("x86_64-unknown-linux-musl", "linux", "musl", "x86_64-linux-musl", None),
    Target("aarch64-unknown-linux-musl", "linux", "musl", "aarch64-linux-musl", None),
    Target("x86_64-pc-windows-gnu", "windows", None, None, "windows-amd64"),
    Target("aarch64-apple-darwin", "macos", None, f"aarch64-macos.{MACOS}", "darwin-arm64"),
]


def chosen(names: str) -> list[Target]:
    """The targets in `names`, which spaces or commas separate; all of them if it is empty."""
    wanted = set(names.replace(",", " ").split())
    known = [target.triple for target in TARGETS]
    if unknown := wanted.difference(known):
        raise SystemExit(f"unknown target {min(unknown)}: choose from {' '.join(known)}")
    return [target for target in TARGETS if not wanted or target.triple in wanted]
