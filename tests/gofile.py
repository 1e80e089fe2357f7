"""Builds a one-file Go program against the checkout's Go module."""

import shutil
import tempfile
from pathlib import Path

from native import go
from support import ROOT


def compile_go(output, source):
    """Vets and builds one file as a module of its own."""
    module = "github.com/pqhybrid/pqhybrid/go"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(source, Path(folder, "main.go"))
        Path(folder, "go.mod").write_text(
            f"module example\ngo 1.24\nrequire {module} v0.0.0\n"
            f'replace {module} => "{ROOT / "go"}"\n'
        )
        go("vet", cwd=folder)
        go("build", "-o", output, cwd=folder)
    return output
