"""Runs the demo's programs, which have the same command line in every language."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


class Mismatch(Exception):
    """A program did not do what the demo says that it does."""


def expect(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Mismatch(otherwise)


@dataclass
class Program:
    language: str
    command: list[str | Path]

    def __str__(self) -> str:
        return self.language

    def __format__(self, spec: str) -> str:
        return format(self.language, spec)

    def run(self, *arguments: str) -> bytes:
        """The output of a command that must succeed."""
        done = subprocess.run([*self.command, *arguments], capture_output=True)
        expect(done.returncode == 0, f"{self} {' '.join(arguments)}: {done.stderr.decode()}")
        return done.stdout

    def refuse(self, *arguments: str) -> str:
        """The message of a command that must be refused."""
        done = subprocess.run([*self.command, *arguments], capture_output=True)
        expect(done.returncode == 1, f"{self} did not refuse: {' '.join(arguments)}")
        return done.stderr.decode().strip()


def in_each_language(name: str, built: Path) -> list[Program]:
    return [
        Program("C", [built / f"{name}-c"]),
        Program("Python", [sys.executable, Path(__file__).parent / "python" / f"{name}.py"]),
        Program("Go", [built / f"{name}-go"]),
    ]
