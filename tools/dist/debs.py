"""The Debian package: library, header, provider and command.

It has no script and nothing under /etc, so installing it changes no OpenSSL configuration.
`make deb` runs this module on the tree that it has installed.
"""

import gzip
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .layout import DIST, EPOCH, NOTICES, ROOT, VERSION, WORK, emptied, run, tree
from .targets import Target

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
BINARIES = ["bin/pqhybrid", "lib/libpqhybrid.so.1", "lib/ossl-modules/pqhybrid.so"]
PART_OF_GLIBC = re.compile(r"(lib(c|dl|m|pthread|rt|util)|ld-linux[\w-]*)\.so\.\d")
COPYRIGHT = """\
pqhybrid is offered under LICENSE-MIT or LICENSE-APACHE, at your choice.
THIRD-PARTY-NOTICES.md covers the code of others that it contains.
"""
CONTROL = """\
Package: pqhybrid
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: openssl (>= 3.0)
Section: libs
Priority: optional
Description: hybrid post-quantum cryptography
 The C library with its header, an OpenSSL provider and the pqhybrid command.
 The provider stays off until a configuration names it: see pqhybrid-tls(1).
"""


def depends(usr: Path) -> str:
    """Read from the binaries, as dpkg-shlibdeps knows only the libraries of its own machine."""
    binaries = [usr / name for name in BINARIES]
    report = run("readelf", "--dynamic", "--version-info", *binaries, env={"LC_ALL": "C"})
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", report))
    others = {name for name in needed if not PART_OF_GLIBC.fullmatch(name)}
    if unknown := others - {"libgcc_s.so.1"}:
        raise SystemExit(f"the Debian package that holds {min(unknown)} is not known")
    releases = re.findall(r"Name: GLIBC_([\d.]+)", report)
    glibc = max(releases, key=lambda release: [int(part) for part in release.split(".")])
    return f"libc6 (>= {glibc})" + (", libgcc-s1" if others else "")


def follow_debian_layout(usr: Path) -> None:
    for page in list(usr.glob("share/man/man1/*.1")):
        page.with_suffix(".1.gz").write_bytes(gzip.compress(page.read_bytes(), mtime=0))
        page.unlink()
    (usr / "share/zsh/site-functions").rename(usr / "share/zsh/vendor-completions")
    # pkg-config leaves /usr/include and /usr/lib out of its flags only if they are spelt so.
    for file in usr.glob("lib/pkgconfig/*.pc"):
        file.write_text(re.sub(r"(?m)^prefix=.*", "prefix=/usr", file.read_text()))


def add_manual(usr: Path) -> None:
    folder = emptied(usr / "share/doc/pqhybrid")
    (folder / "docs").mkdir()
    pages = [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/*.svg")]
    for file in [ROOT / "README.md", *NOTICES, *pages]:
        shutil.copyfile(file, folder / file.relative_to(ROOT))
    (folder / "copyright").write_text(COPYRIGHT)


def add_control_files(root: Path, architecture: str) -> None:
    entries = sorted(root.rglob("*"))
    files = [path for path in entries if path.is_file() and not path.is_symlink()]
    # As dpkg-gencontrol counts; du's answer depends on the file system.
    kibibytes = sum(-(-file.stat().st_size // 1024) for file in files) + len(entries) - len(files)
    texts = {
        "control": CONTROL.format(
            version=VERSION,
            architecture=architecture,
            maintainer=os.environ.get("DEB_MAINTAINER", "The pqhybrid project"),
            kibibytes=kibibytes,
            depends=depends(root / "usr"),
        ),
        "md5sums": "".join(
            f"{hashlib.md5(file.read_bytes(), usedforsecurity=False).hexdigest()}"
            f"  {file.relative_to(root)}\n"
            for file in files
        ),
        "shlibs": f"libpqhybrid 1 pqhybrid (>= {VERSION})\n",
        "triggers": "activate-noawait ldconfig\n",
    }
    (root / "DEBIAN").mkdir()
    for name, text in texts.items():
        (root / "DEBIAN" / name).write_text(text)


def package(installed: Path, architecture: str) -> None:
    root = emptied(WORK / "deb" / architecture)
    shutil.copytree(installed, root / "usr", symlinks=True)
    follow_debian_layout(root / "usr")
    add_manual(root / "usr")
    add_control_files(root, architecture)
    for path in [root, *root.rglob("*")]:
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.parent.name == "bin" else 0o644)
        os.utime(path, (EPOCH, EPOCH), follow_symlinks=False)
    DIST.mkdir(parents=True, exist_ok=True)
    # Ubuntu would choose zstd, which Debian 11 cannot read.
    options = ["--root-owner-group", "-Zxz", "--build"]
    run("dpkg-deb", *options, root, DIST, env={"SOURCE_DATE_EPOCH": str(EPOCH)})


def build(targets: Sequence[Target]) -> None:
    for target in targets:
        if target.libc == "glibc":
            package(tree(target), ARCHITECTURES[target.arch])


if __name__ == "__main__":
    installed = Path(sys.argv[1])
    run("strip", "--strip-unneeded", *(installed / name for name in BINARIES))
    package(installed, run("dpkg", "--print-architecture").strip())
