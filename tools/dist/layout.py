"""Where a release's files go, and the facts that all its packages share."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .targets import Target

ROOT = Path(__file__).resolve().parents[2]
DIST = Path(os.environ.get("DIST", ROOT / "dist")).resolve()
WORK = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "dist"
VERSION = re.findall(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[0]
NOTICES = [ROOT / name for name in ("LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.md")]
# The date on every packed file. It is fixed, so that the same sources give the same bytes.
EPOCH = int(os.environ.get("SOURCE_DATE_EPOCH", 1_767_225_600))


def tree(target: Target) -> Path:
    """What `make install` would make."""
    return WORK / "tree" / target.triple


def parts(target: Target) -> Path:
    """What other packages and the tests need, and the tree lacks."""
    return WORK / "parts" / target.triple


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def run(*command: object, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """Returns what `command` prints. `env` adds to the environment."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env={**os.environ, **(env or {})}, stdout=subprocess.PIPE, text=True
    )
    if done.returncode:
        raise SystemExit(f"{done.stdout}{' '.join(words)[:300]}: failed with {done.returncode}")
    return done.stdout
