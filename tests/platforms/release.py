"""One target's files from dist/, unpacked as a user would."""

import functools
import shlex
import shutil
import sys
from pathlib import Path

from native import C_FLAGS, pkg_config
from platforms.runners import RUNNERS
from support import run

from tools.dist.layout import DIST, VERSION


class Release:
    def __init__(self, target, folder):
        self.target, self.folder = target, folder
        self.runner = RUNNERS.get(target.triple)
        self.is_windows = target.system == "windows"
        suffix = "zip" if self.is_windows else "tar.gz"
        archive = DIST / f"pqhybrid-{VERSION}-{target.triple}.{suffix}"
        shutil.unpack_archive(archive, folder / "unpacked")
        (self.tree,) = (folder / "unpacked").iterdir()
        self.static_library = self.tree / "lib/libpqhybrid.a"
        self.shared_library = self.tree.joinpath(
            {
                "linux": "lib/libpqhybrid.so.1",
                "windows": "bin/pqhybrid.dll",
                "macos": "lib/libpqhybrid.1.dylib",
            }[target.system]
        )
        self.command_file = self.tree / "bin" / target.program("pqhybrid")

    def argv(self, program, *arguments):
        return [*self.runner.launcher, program, *arguments]

    def run(self, program, *arguments, **options):
        return run(*self.argv(program, *arguments), **options)

    def script(self, name, *words):
        """A program for this machine, which passes its arguments on to the platform's `words`."""
        path = self.folder / name
        line = shlex.join(map(str, [*self.runner.launcher, *words]))
        path.write_text(f'#!/bin/sh\nexec {line} "$@"\n')
        path.chmod(0o755)
        return path

    @functools.cached_property
    def command(self):
        if not self.runner.launcher:
            return self.command_file
        return self.script("pqhybrid", self.command_file)

    def compile_c(self, output, *arguments, package="pqhybrid-static"):
        """Links by the release's own pkg-config files; `package` may also be "pqhybrid"."""
        output = Path(self.target.program(str(output)))
        flags = pkg_config("--cflags", "--libs", package, prefix=self.tree)
        if not self.is_windows:
            flags += ["-pthread", f"-Wl,-rpath,{self.tree / 'lib'}"]
        elif package == "pqhybrid":
            flags += ["-l:libwinpthread.a"]
            shutil.copy(self.shared_library, output.parent)
        run(*self.runner.cc, *C_FLAGS, "-o", output, *arguments, *flags)
        return output

    def install_wheel(self, version="3.10", abi="abi3"):
        """The folder with the wheel that pip chooses for that Python on this platform."""
        folder = self.folder / f"site-{abi}"
        if not folder.exists():
            run(
                *[sys.executable, "-m", "pip", "install", "--no-index", "--find-links", DIST],
                *["--only-binary=:all:", "--no-compile", "--platform", self.runner.wheel_tag],
                *["--python-version", version, "--abi", abi, "--target", folder],
                f"pqhybrid=={VERSION}",
            )
        return folder
