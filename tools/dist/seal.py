"""Makes the C libraries from cargo's archive, so that they offer no name but `pqh_*`.

A program may hold another Rust runtime, or another AWS-LC, and ours must not collide with it.
"""

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from .compile import output, packages
from .layout import ROOT, WORK, emptied, run
from .targets import MACOS, Target
from .toolchain import c_compiler, environment, gnu_tool, llvm, zig_folder

EXPORTS = re.findall(r"^ +(pqh_\w+);$", (ROOT / "ffi/pqhybrid.map").read_text(), re.MULTILINE)
PRIVATE = "pqh_private_"
# musl has only the short names. On a 64-bit system glibc's two names mean the same function.
LARGE_FILE_CALLS = ["fstat", "lseek", "mmap", "open", "stat"]


def libraries(target: Target) -> Path:
    """Returns the folder that holds the static and the shared library."""
    packages(target, "ffi")
    if target.system == "linux":
        return linux_libraries(target)
    folder = emptied(WORK / "sealed" / target.triple)
    rename_private_symbols(target, folder)
    (link_dll if target.system == "windows" else link_dylib)(target, folder)
    return folder


def linux_libraries(target: Target) -> Path:
    """By the rules of `make install`, which link one object and make its other symbols local."""
    renames = [f"{name}64={name}" for name in LARGE_FILE_CALLS]
    settings = {
        "OUT": output(target),
        "CARGO_BUILD": "true",
        "CC": c_compiler(target),
        # Not LLVM's, which would drop the unwinding tables, so that every panic aborted.
        "LD": gnu_tool(target),
        "AR": llvm("llvm-ar"),
        "NM": llvm("llvm-nm"),
        "OBJCOPY": llvm("llvm-objcopy"),
        "LDFLAGS": "-s",
        "C_UNWINDER": "-lunwind",
        "C_RENAMES": " ".join(renames),
    }
    assignments = (f"{name}={value}" for name, value in settings.items())
    run("make", "build-c", *assignments, env=environment(target))
    return output(target) / "c"


@dataclass
class Member:
    defined: set[str] = field(default_factory=set)
    wanted: set[str] = field(default_factory=set)


def members_in(folder: Path) -> dict[str, Member]:
    names = sorted(path.name for path in folder.iterdir() if path.suffix in (".o", ".obj"))
    members = {name: Member() for name in names}
    options = ["--extern-only", "--portability", "--print-file-name", "--quiet"]
    listing = run(llvm("llvm-nm"), *options, *names, cwd=folder)
    for name, symbol, kind in re.findall(r"^(.*): (\S+) (\S)", listing, re.MULTILINE):
        (members[name].wanted if kind == "U" else members[name].defined).add(symbol)
    return members


def reachable(members: dict[str, Member], roots: list[str]) -> list[str]:
    """The members that a linker would take for `roots`."""
    homes = {
        symbol: name for name, member in reversed(members.items()) for symbol in member.defined
    }
    taken: set[str] = set()
    pending = list(roots)
    while pending:
        if (name := homes.get(pending.pop())) and name not in taken:
            taken.add(name)
            pending += members[name].wanted
    return [name for name in members if name in taken]


def rename_private_symbols(target: Target, folder: Path) -> None:
    """No linker here can join COFF or Mach-O objects into one, so names cannot be made local."""
    underscore = "_" if target.system == "macos" else ""
    public = [underscore + name for name in EXPORTS]
    objects = emptied(folder / "objects")
    run(llvm("llvm-ar"), "x", output(target) / "libpqhybrid_ffi.a", cwd=objects)
    members = members_in(objects)
    kept = reachable(members, public)
    private = set().union(*(members[name].defined for name in kept)).difference(public)
    renames = "".join(f"{name} {underscore}{PRIVATE}{name}\n" for name in sorted(private))
    (folder / "renames").write_text(renames)
    bitcode = ["__LLVM,__bitcode", "__LLVM,__cmdline", ".llvmbc", ".llvmcmd"]
    removals = [f"--remove-section={name}" for name in bitcode]
    for name in kept:
        options = ["--strip-debug", *removals, f"--redefine-syms={folder / 'renames'}"]
        run(llvm("llvm-objcopy"), *options, objects / name)
    run(llvm("llvm-ar"), "rcsD", folder / "libpqhybrid.a", *kept, cwd=objects)
    shutil.rmtree(objects)


def link_dll(target: Target, folder: Path) -> None:
    (folder / "pqhybrid.def").write_text("\n".join(["LIBRARY pqhybrid.dll", "EXPORTS", *EXPORTS]))
    run(
        c_compiler(target),
        *("-shared", "-s", "-static-libgcc", "-o", "pqhybrid.dll", "pqhybrid.def", "libpqhybrid.a"),
        "-Wl,--gc-sections,--out-implib,libpqhybrid.dll.a",
        *(f"-l{name}" for name in target.system_libraries),
        cwd=folder,
        env=environment(target),
    )


def link_dylib(target: Target, folder: Path) -> None:
    """With LLVM's linker, since Zig's takes no list of exports. Zig supplies the system's stub."""
    stub = (zig_folder() / "lib/libc/darwin/libSystem.tbd").read_text()
    # LLVM refuses the whole stub over this kind of Arm processor, which it does not know.
    (folder / "libSystem.tbd").write_text(stub.replace("arm64e.x1-", "arm64-"))
    (folder / "exports").write_text("".join(f"_{name}\n" for name in EXPORTS))
    run(
        *(llvm("rust-lld"), "-flavor", "darwin", "-dylib", "-arch", "arm64", "-dead_strip", "-x"),
        *("-platform_version", "macos", MACOS, MACOS, "-exported_symbols_list", "exports"),
        *("-install_name", "@rpath/libpqhybrid.1.dylib", "-o", "libpqhybrid.1.dylib"),
        *("libpqhybrid.a", "libSystem.tbd"),
        cwd=folder,
    )
