"""Tar and zip files that depend on nothing but the names and contents in them."""

import gzip
import os
import stat
import tarfile
import time
import zipfile
from pathlib import Path

from .layout import EPOCH


def mode(path: Path) -> int:
    return 0o755 if path.is_dir() or os.access(path, os.X_OK) else 0o644


def write_tar(output: Path, folder: Path, top: str) -> None:
    """Packs `folder` under the name `top`."""

    def without_history(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mode = mode(folder / Path(entry.name).relative_to(top))
        entry.mtime, entry.uid, entry.gid, entry.uname, entry.gname = EPOCH, 0, 0, "", ""
        return entry

    with (
        output.open("wb") as file,
        gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        archive.add(folder, top, filter=without_history)


def write_zip(output: Path, folder: Path, top: str = "") -> None:
    """Packs the files in `folder`, under the name `top` if there is one."""
    with zipfile.ZipFile(output, "w") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            name = (top / path.relative_to(folder)).as_posix()
            entry = zipfile.ZipInfo(name, time.gmtime(EPOCH)[:6])
            entry.external_attr = (stat.S_IFREG | mode(path)) << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
