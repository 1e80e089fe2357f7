"""What is particular to Windows, under Wine.

Wine turns an access list into a Unix mode and back. So these tests see whether others may read a
file, but not inheritance, protection or a second account. Nor do they see NTFS or a power cut.
"""

import os
import subprocess
import time
from pathlib import Path

import pytest
import support
from cli.locks import held_under_wine, locked, wine_files
from cli.subject import IS_WINDOWS, has_mode
from cryptography.hazmat.primitives import serialization

pytestmark = pytest.mark.skipif(not IS_WINDOWS, reason="`make test-platforms` runs it under Wine")

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
ROTATE = "keyring rotate ring -p hybrid.toml"
EVERYONE = ";WD)"


def security(name):
    """The owner and the access list, as SDDL."""
    return support.run(*wine_files(), "security", name).stdout


def hidden():
    return sorted(path.name for path in Path().glob(".*"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def ring(pq):
    pq("keyring new ring -p hybrid.toml")
    return Path("ring")


def test_only_secrets_are_closed_to_others(pq, ring):
    pq("keygen X-Wing -o key")
    pq("pubkey key -o public")
    pq("seal -k key -o sealed", input=b"secret")
    pq("open -k key sealed -o opened")
    pq("abe setup --public abe --master master")
    for name in ["public", "sealed", "abe"]:
        assert EVERYONE in security(name), name
    for name in ["ring", "key", "opened", "master"]:
        assert EVERYONE not in security(name), name


@pytest.mark.parametrize("mode", [0o600, 0o644], ids=["private", "shared"])
def test_a_change_keeps_the_access_list(pq, ring, mode):
    ring.chmod(mode)
    before = security("ring")
    assert (EVERYONE in before) == (mode == 0o644)
    pq(ROTATE)
    assert security("ring") == before


def test_a_key_that_all_could_read_becomes_private(pq):
    pq("keygen X-Wing -o key")
    os.chmod("key", 0o644)
    pq("convert key --format der -f -o key")
    assert EVERYONE not in security("key")


def test_a_change_puts_a_new_file_under_the_name(pq, ring):
    before = ring.read_bytes()
    os.link("ring", "old")
    pq(ROTATE)
    assert Path("old").read_bytes() == before != ring.read_bytes()


def test_readers_see_whole_rings_while_it_changes(pq, ring):
    rotations = [subprocess.Popen(pq.argv(ROTATE), **PIPES) for _ in range(8)]
    seen = set()
    while any(rotation.poll() is None for rotation in rotations):
        seen.add(ring.read_bytes())
        time.sleep(0.001)
    for rotation in rotations:
        assert rotation.wait() == 0, rotation.communicate()
    assert len(seen) > 1
    for content in seen:
        pq("keyring list -", input=content)
    assert len(pq.json("keyring list ring")) == 2 + 2 * len(rotations)
    assert hidden() == []


def test_the_lock_stops_no_reader_and_no_search(pq, ring):
    pq("seal -r ring -p hybrid.toml -o data")
    with locked("ring"):
        assert [file["state"] for file in pq.json("keyring inventory ring .")] == ["primary"]


def test_a_killed_writer_leaves_no_lock(pq, ring):
    writer = subprocess.Popen(pq.argv("keyring password ring --new-password-file -"), **PIPES)
    wait_until(hidden)
    rotation = subprocess.Popen(pq.argv("keyring rotate RING -p hybrid.toml"), **PIPES)
    assert b"waiting" in rotation.stderr.readline()
    writer.kill()
    writer.communicate()
    assert rotation.wait() == 0, rotation.communicate()
    assert len(pq.json("keyring list ring")) == 4
    assert hidden() == []


def test_what_a_power_cut_left_is_cleared_away(pq, ring):
    for name in [".ring.pqhybrid-lock", ".ring.pqhybrid-new"]:
        Path(name).touch()
    assert pq(ROTATE).stderr == b""
    assert hidden() == []


def test_a_change_outwaits_a_brief_reader(pq, ring):
    before, unfinished = ring.read_bytes(), Path(".ring.pqhybrid-new")
    with held_under_wine("read", "ring"):
        rotation = subprocess.Popen(pq.argv(ROTATE), **PIPES)
        wait_until(lambda: unfinished.exists() and unfinished.stat().st_size > len(before))
        assert has_mode(unfinished, 0o600)
        time.sleep(0.2)
        assert ring.read_bytes() == before
    assert rotation.wait() == 0, rotation.communicate()
    assert len(pq.json("keyring list ring")) == 4


@pytest.mark.parametrize("line", [ROTATE, "keygen X-Wing -f -o ring"])
def test_a_file_that_cannot_be_replaced_is_left_as_it_was(pq, ring, line):
    before = ring.read_bytes()
    with held_under_wine("read", "ring"):
        assert "another program" in pq.fails(2, line)
    ring.chmod(0o400)
    assert "read-only" in pq.fails(2, line)
    assert (ring.read_bytes(), hidden()) == (before, [])


@pytest.mark.parametrize("line", [ROTATE, "keygen X-Wing -f -o ring"])
def test_a_failed_flush_leaves_no_copy_of_the_secret(pq, ring, line):
    before = ring.read_bytes()
    strace = [support.program("strace"), "-qq", "-o", "trace", "-einject=fsync:error=ENOSPC:when=1"]
    assert support.run(*strace, *pq.argv(line), check=False).returncode == 2
    assert (ring.read_bytes(), hidden()) == (before, [])


def test_of_many_who_make_one_file_one_succeeds(pq):
    argv = pq.argv("keyring new ring -p hybrid.toml --json")
    makers = [subprocess.Popen(argv, **PIPES) for _ in range(8)]
    reports = [maker.communicate()[0] for maker in makers]
    assert sorted(maker.returncode for maker in makers) == [0] + [2] * 7
    assert pq.json("keyring list ring")[0]["fingerprint"].encode() in b"".join(reports)
    assert hidden() == []


def test_case_does_not_make_another_file(pq):
    pq("keygen Ed25519 -o key")
    assert "--force" in pq.fails(2, "keygen Ed25519 -o KEY")
    assert "would replace" in pq.fails(2, "sign -k key -f -o", ".\\KEY")
    assert "same file" in pq.fails(2, "abe setup -f --public pair --master PAIR")
    assert [name for name in os.listdir() if not name.endswith(".toml")] == ["key"]


def test_a_path_of_more_than_260_characters(pq):
    folder = Path(*["folder" * 20] * 3)
    folder.mkdir(parents=True)
    pq("keyring new -p hybrid.toml", folder / "ring")
    assert len(pq.json("keyring list", folder / "ring")) == 2
    assert os.listdir(folder) == ["ring"]


def test_standard_streams_are_binary(pq):
    data = b"\n\r\n\x1a" + bytes(range(256))
    pq("keygen X-Wing -o key")
    sealed = pq("seal -k key", input=data).stdout
    assert pq("open -k key", input=sealed).stdout == data
    assert b"\r" not in pq("list --json").stdout


def test_text_is_utf8_as_on_other_systems(pq):
    password = "ключ 🔑"
    pem = pq("keygen Ed25519 --password-env P", env={"P": password}).stdout
    serialization.load_pem_private_key(pem, password.encode())


def test_devices_and_unix_names(pq):
    assert pq("keygen X-Wing -o NUL").stdout == b""
    for line in ["keygen X-Wing -o /dev/stdout", "keygen X-Wing --password-file /dev/fd/3"]:
        assert "Windows has no such name" in pq.fails(2, line)
    Path("key").write_text("old")
    pq.fails(2, "keygen X-Wing -o", rf"\\.\Z:{Path('key').absolute()}".replace("/", "\\"))
    assert Path("key").read_text() == "old"


def test_the_commands_for_the_provider_are_refused(pq):
    for line in ["tls config", "tls check"]:
        assert "only on Linux" in pq.fails(2, line)
