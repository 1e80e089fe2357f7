"""A change in place leaves the old file or the new one, whole, whatever interrupts it."""

import collections
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
import support
from cli.locks import locked
from cli.subject import counts_system_calls, needs_strace, unix_only

CHANGES = ["rotate", "add", "promote", "retire", "rewrap"]


class Change:
    """One command that replaces one file, which can be run again from the same start."""

    def __init__(self, pq, name):
        self.pq = pq
        former = pq.json("keyring new ring -p classical.toml")[0]["fingerprint"]
        pq("seal -r ring -p classical.toml -o data", input=b"secret")
        pq("keyring rotate ring -p hybrid.toml")
        staged = pq.json("keyring add ring -p hybrid.toml --role signature")[-1]["fingerprint"]
        self.line = {
            "rotate": "keyring rotate ring -p hybrid.toml",
            "add": "keyring add ring -p hybrid.toml --role encryption",
            "promote": f"keyring promote ring -p hybrid.toml {staged}",
            "retire": f"keyring retire ring {former}",
            "rewrap": "rewrap -r ring -p hybrid.toml data",
        }[name]
        self.file = Path("data" if name == "rewrap" else "ring")
        self.old = self.file.read_bytes()
        pq(self.line)
        self.new = self.meaning()
        self.file.write_bytes(self.old)

    def meaning(self):
        if self.file.name == "data":
            return self.pq("open -r ring -p strict.toml data").stdout
        return [(key["algorithm"], key["state"]) for key in self.pq.json("keyring list ring")]

    def run(self, *prefix, **options):
        """The finished process, and which file it left."""
        done = support.run(*prefix, *self.pq.argv(self.line), check=False, **options)
        if self.file.read_bytes() == self.old:
            return done, "old"
        assert self.meaning() == self.new
        self.file.write_bytes(self.old)
        return done, "new"

    def traced(self, *options):
        return self.run(support.program("strace"), "-qq", "-o", "trace", *options)

    def calls(self, first):
        """Each system call from `first` onwards, with its number among those of its name."""
        self.traced()
        counts, calls = collections.Counter(), []
        for name in re.findall(r"^(\w+)\(", Path("trace").read_text(), re.MULTILINE):
            counts[name] += 1
            if calls or name.startswith(first):
                calls.append((name, counts[name]))
        return calls


@pytest.fixture(params=CHANGES)
def change(pq, request):
    return Change(pq, request.param)


def leftovers():
    return list(Path().glob(".*"))


@counts_system_calls
def test_killed_at_every_system_call(change):
    left = set()
    for name, number in change.calls("flock"):
        done, file = change.traced(f"-einject={name}:signal=KILL:when={number}")
        if done.returncode == -signal.SIGKILL:
            left.add(file)
    assert left == {"old", "new"}
    assert change.run()[1] == "new"
    assert not leftovers()


@needs_strace
def test_no_space_at_every_call_that_needs_it(change):
    calls = change.calls("unlink")
    renamed = next(index for index, (name, _) in enumerate(calls) if name.startswith("rename"))
    needs_space = ("open", "write", "fchown", "fsync", "rename")
    before = [call for call in calls[: renamed + 1] if call[0].startswith(needs_space)]
    # Between the flush and the renaming, rewrap opens the keyring to see that it is unchanged.
    changing = [name for name, _ in before if not name.startswith("open")]
    assert changing[-3:-1] == ["write", "fsync"]
    for name, number in before:
        done, file = change.traced(f"-einject={name}:error=ENOSPC:when={number}")
        assert (done.returncode, file) == (2, "old")
        assert "No space left" in done.stderr
        assert not leftovers()


@unix_only("Windows has no limit on the size of a process's files")
@pytest.mark.parametrize("disposition", [signal.SIG_IGN, signal.SIG_DFL], ids=["error", "killed"])
def test_a_write_that_stops_halfway(change, disposition):
    def limit_files():
        signal.signal(signal.SIGXFSZ, disposition)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    done, file = change.run(preexec_fn=limit_files)
    assert done.returncode == (2 if disposition == signal.SIG_IGN else -signal.SIGXFSZ)
    assert file == "old"
    assert change.run()[1] == "new"
    assert not leftovers()


@pytest.mark.parametrize(
    "line", ["keyring new old -p hybrid.toml -f", "abe setup --public new --master old -f"]
)
def test_force_waits_for_a_change_that_is_under_way(pq, line):
    Path("old").write_text("old")
    with locked("old"):
        forced = subprocess.Popen(pq.argv(line), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert b"waiting" in forced.stderr.readline()
        assert Path("old").read_bytes() == b"old"
    forced.communicate()
    assert forced.returncode == 0
    assert Path("old").read_bytes() != b"old"


def test_convert_does_not_bring_back_a_key_that_was_replaced(pq):
    pq("keygen Ed25519 -o key")
    pq("keygen Ed25519 -o newer")
    newer = Path("newer").read_bytes()
    with locked("key"):
        argv = pq.argv("convert key --format der -f -o key")
        convert = subprocess.Popen(argv, stderr=subprocess.PIPE)
        assert b"waiting" in convert.stderr.readline()
        Path("newer").replace("key")
    assert b"changed while" in convert.communicate()[1]
    assert (convert.returncode, Path("key").read_bytes()) == (2, newer)


def test_long_names_that_start_alike_have_a_lock_each(pq):
    ring, data = "n" * 101 + "ring", "n" * 101 + "data"
    pq(f"keyring new {ring} -p classical.toml")
    pq(f"seal -r {ring} -p classical.toml -o {data}")
    pq(f"keyring rotate {ring} -p hybrid.toml")
    assert (
        pq.json(f"rewrap -r {ring} -p hybrid.toml {data}", timeout=60)[0]["result"] == "rewrapped"
    )


def test_rotations_at_once_lose_no_key(pq):
    pq("keyring new ring -p hybrid.toml")
    argv = pq.argv("keyring rotate ring -p hybrid.toml --json")
    # Holding the lock until all wait for it makes them race for certain.
    with locked("ring"):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        rotations = [subprocess.Popen(argv, **pipes) for _ in range(8)]
        for rotation in rotations:
            assert "waiting" in rotation.stderr.readline()
    reported = set()
    for rotation in rotations:
        reported.update(re.findall(r"[0-9a-f]{64}", rotation.communicate()[0]))
        assert rotation.returncode == 0
    assert len(reported) == 2 + 2 * len(rotations)
    assert {key["fingerprint"] for key in pq.json("keyring list ring")} == reported
