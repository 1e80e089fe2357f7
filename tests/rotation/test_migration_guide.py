"""Follows the text of docs/migration.md while messages flow, and counts the errors."""

import contextlib
import dataclasses
import itertools
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pqhybrid
import pytest
from cli.subject import IS_STAGED
from docs.test_manual import Reader, blocks
from support import ROOT, STAGE

pytestmark = pytest.mark.skipif(not IS_STAGED, reason="the guide runs the staged installation")

GUIDE = ROOT / "docs" / "migration.md"
FILES = ["policy.toml", "service.ring"]
HYBRID = ["MLDSA65-Ed25519-SHA512", "X-Wing"]


def sections():
    """The guide's code blocks, under the first word of their heading: `1.` to `7.`, and `Two`."""
    lines = GUIDE.read_text().splitlines()
    found = {}
    for block in blocks(GUIDE):
        heading = next(line for line in reversed(lines[: block.line]) if line.startswith("## "))
        found.setdefault(heading.split()[1], []).append(block)
    return found


SECTIONS = sections()
STEPS = [SECTIONS[f"{number}."] for number in range(1, 8)]


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(STAGE / "bin"), prepend=os.pathsep)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return Reader(tmp_path)


class Load:
    """Calls each job over and over, on a thread of its own. A job returns "ok" or its error."""

    def __init__(self, jobs):
        self.errors = []
        self.rounds = [0] * len(jobs)
        self.progress = threading.Condition()
        self.stopping = False
        self.threads = [threading.Thread(target=self.repeat, args=job) for job in enumerate(jobs)]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        self.settle()
        return self

    def __exit__(self, *_):
        self.stopping = True
        for thread in self.threads:
            thread.join()

    def repeat(self, index, job):
        while not self.stopping:
            try:
                result = job()
            except Exception as error:
                result = repr(error)
            with self.progress:
                if result != "ok":
                    self.errors.append(result)
                self.rounds[index] += 1
                self.progress.notify()

    def settle(self):
        """Waits for each job to write under the present files, and then to read what all wrote."""
        for _ in range(2):
            with self.progress:
                goals = [done + 2 for done in self.rounds]
                assert self.progress.wait_for(
                    lambda goals=goals: all(map(int.__ge__, self.rounds, goals)), timeout=120
                )


class Worker:
    """A service in a process of its own, with its own copies of the two files."""

    def __init__(self, name, stack):
        self.folder = Path("..", name)
        self.folder.mkdir()
        for file in FILES:
            self.receive(file)
        (loader,) = [block.code for block in STEPS[0] if "def load_ring" in block.code]
        program = [sys.executable, Path(__file__).with_name("worker.py"), Path.cwd(), name, loader]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = stack.enter_context(subprocess.Popen(program, cwd=self.folder, **pipes))

    def receive(self, file):
        shutil.copy(file, self.folder / "incoming")
        (self.folder / "incoming").rename(self.folder / file)

    def has(self, file):
        return (self.folder / file).read_bytes() == Path(file).read_bytes()

    def round(self):
        print(file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()


def migrate_fleet(reader, steps):
    """The errors of four workers, which each step reaches one at a time."""
    for block in steps[0]:
        reader.follow(block)
    Path("mail").mkdir()
    with contextlib.ExitStack() as stack:
        workers = [Worker(f"worker{number}", stack) for number in range(4)]
        load = stack.enter_context(Load([worker.round for worker in workers]))
        for step in steps[1:]:
            for block in step:
                reader.follow(block)
            changed = [file for file in FILES if not workers[0].has(file)]
            assert len(changed) <= 1, "a step changes one file"
            for file, worker in itertools.product(changed, workers):
                worker.receive(file)
                load.settle()
    return load.errors


def test_four_workers_under_load_change_algorithm_without_an_error(reader):
    assert migrate_fleet(reader, STEPS) == []
    ring = reader.namespace["load_ring"]()
    assert [key.algorithm.name for key in ring.keys()] == HYBRID  # noqa: SIM118
    records = list(Path("data").glob("record-*"))
    assert len(records) >= 40
    for record in records:
        assert ring.open(record.read_bytes()) == record.name.removeprefix("record-").encode()


def test_the_workers_notice_a_step_that_did_not_wait(reader):
    adopt, allow, add, promote, *_ = STEPS
    errors = migrate_fleet(reader, [adopt, allow, add + promote])
    assert errors
    assert all(error.startswith(("InvalidSignature", "KeyNotFound")) for error in errors)


def migrate_parties(reader, edit=lambda lines: lines):
    """The errors in both directions, while the guide's deployments run one line at a time."""
    for block in itertools.chain(*STEPS):
        if block.note.startswith("file: ") or "def load_ring" in block.code:
            reader.follow(block)
    *setup, deployments, check = SECTIONS["Two"]
    for block in setup:
        reader.follow(block)
    send, receive = reader.namespace["send"], reader.namespace["receive"]

    def talk(sender, receiver):
        # Each message is received a round late, so that some are on their way at each deployment.
        on_its_way = [send(sender, b"message")]

        def job():
            on_its_way.append(send(sender, b"message"))
            return "ok" if receive(receiver, *on_its_way.pop(0)) == b"message" else "garbled"

        return job

    with Load([talk("shop", "bank"), talk("bank", "shop")]) as load:
        for line in edit([line for line in deployments.code.splitlines() if line]):
            reader.follow(dataclasses.replace(deployments, code=line))
            load.settle()
    reader.follow(check)
    return load.errors


def test_two_parties_change_algorithm_without_an_error(reader):
    assert migrate_parties(reader) == []
    for party, name in itertools.product(["shop", "bank"], ["own.ring", "peer.ring"]):
        ring = reader.namespace["load"](party, name)
        assert [key.algorithm.name for key in ring.keys()] == HYBRID  # noqa: SIM118
        assert ring.policy == pqhybrid.Policy.parse(Path("post-quantum.toml").read_bytes())


def test_the_parties_notice_a_promotion_that_did_not_wait(reader):
    def promote_early(lines):
        lines.insert(2, lines.pop(lines.index("sh party.sh shop promote")))
        return lines

    assert any(e.startswith("InvalidSignature") for e in migrate_parties(reader, promote_early))
