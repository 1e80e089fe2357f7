"""The interface itself: its snapshot, help, manual pages and completions."""

import json
import re
import subprocess
from pathlib import Path

import support
from cli.subject import IS_WINDOWS

SNAPSHOT = Path(__file__).with_name("interface.txt")


def interface(pq, command=""):
    """One line for each command, and for each of its arguments and options."""
    text = pq(f"{command} -h").stdout.decode()
    name = f"pqhybrid {command}".strip()
    yield name
    for argument in re.findall(r"^ {2,6}((?:-\w, )?--[\w-]+(?: <\S+>)?|[<\[]\S+)", text, re.M):
        if not argument.endswith("--help"):
            yield f"{name} {argument}"
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for child in re.findall(r"^  (\w+)", listed, re.M):
        if child != "help":
            yield from interface(pq, f"{command} {child}".strip())


def test_the_interface_matches_its_snapshot(pq):
    """Scripts depend on each line: add to the snapshot, and never remove from it."""
    assert list(interface(pq)) == SNAPSHOT.read_text().splitlines()


def test_every_command_has_a_manual_page_and_a_place_in_the_docs():
    docs = "".join((support.ROOT / "docs" / page).read_text() for page in ["cli.md", "tls.md"])
    for line in SNAPSHOT.read_text().splitlines():
        if re.fullmatch("[a-z ]+", line):
            assert (support.STAGE / "share/man/man1" / f"{line.replace(' ', '-')}.1").exists()
            assert line.removeprefix("pqhybrid ") in docs


def test_the_manual_renders():
    env = {"MANPATH": support.STAGE / "share/man", "MANWIDTH": 100}
    page = support.run(support.program("man"), "pqhybrid", env=env).stdout
    assert "Exit status" in page


def test_bash_completes_a_command():
    script = """source "$1"; COMP_WORDS=(pqhybrid keyring rot) COMP_CWORD=2
    _pqhybrid pqhybrid rot keyring; echo "${COMPREPLY[@]}" """
    completions = support.STAGE / "share/bash-completion/completions/pqhybrid"
    assert support.run("bash", "-c", script, "bash", completions).stdout == "rotate\n"


def test_the_list_and_the_help_recommend_the_same(pq, algorithms):
    recommended = [a for a in algorithms if a["recommended"]]
    table = [line.split() for line in pq("list").stdout.decode().splitlines()]
    assert [line[0] for line in table if line[-1] == "yes"] == [a["name"] for a in recommended]
    words = pq("keygen --help").stdout.decode().split()
    named = {a["name"] for a in algorithms if a["name"] in words}
    assert named == {a["name"] for a in recommended if not a["tls_only"]}
    assert {"X-Wing", "MLDSA65-Ed25519-SHA512"} <= named


def test_wrong_usage_exits_2(pq):
    for line in ["", "frobnicate", "sign", "sign -r ring", "tls probe", "speed --seconds nan"]:
        pq.fails(2, line)


def test_typed_text_does_not_steer_the_terminal(pq):
    typed = "a\x7f\x9b\r\u202e"
    assert pq.fails(2, "list --kind", typed).replace("\n", "").isprintable()
    if IS_WINDOWS:
        typed = typed.replace("\r", "")  # No file name holds one there.
    pq("keyring new ring -p hybrid.toml")
    pq("seal -r ring -p hybrid.toml -o", typed)
    printed = pq("keyring inventory ring --json", typed).stdout
    assert printed.decode().replace("\n", "").isprintable()
    assert json.loads(printed)[0]["path"] == typed


def test_a_closed_pipe_is_quiet(pq):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    key = pq("keygen Ed25519").stdout
    for line in ["inspect", "pubkey"]:
        process = subprocess.Popen(pq.argv(line), **pipes)
        process.stdout.close()
        assert process.communicate(key)[1] == b""
        assert process.returncode == 2


def test_speed_times_each_operation(pq):
    results = pq.json("speed x-wing ML-DSA-44 X25519 --seconds 0.001")["results"]
    assert [result["operation"] for result in results] == [
        *["keygen", "encapsulate", "decapsulate"],
        *["keygen", "sign", "verify", "hash 1 MB"],
        *["keygen", "agree"],
    ]
    assert all(result["microseconds"] > 0 for result in results)
