"""What earlier releases stored opens on each platform. The command's tests add the key formats."""

import base64
import json
import re

import pqhybrid
import pytest
from interop import crossing
from support import ROOT, run

GOLDEN = ROOT / "tests/golden"
MESSAGE = b"golden"


@pytest.fixture
def agent(release, agent_command):
    with crossing.started({release.target.triple: agent_command(release)}) as (agent,):
        yield agent


def check_key(agent, algorithm):
    file = (GOLDEN / "keys" / f"{algorithm.name}.pem").read_text()
    blocks = re.findall("-----BEGIN (.*)-----([^-]*)", file)
    stored = {label: base64.b64decode(body) for label, body in blocks}
    agent.import_private(algorithm.name, "pem", file)
    agent.import_public(algorithm.name, "pem", file)
    assert file.encode().startswith(agent.export_private("pem") + agent.export_public("pem"))
    assert agent.export_private("raw") == stored["RAW"]
    if algorithm.kind == "signature":
        agent.verify(MESSAGE, stored["SIGNATURE"], MESSAGE if algorithm.takes_context else b"")
    elif algorithm.kind == "agreement":
        assert agent.agree() == stored["SECRET"]
    else:
        assert agent.decapsulate(stored["CIPHERTEXT"]) == stored["SECRET"]
    if algorithm.hpke_id:
        assert agent.hpke_open(stored["HPKE"], "", "") == MESSAGE


def test_stored_keys_do_their_jobs(agent):
    for algorithm in pqhybrid.algorithms():
        if not algorithm.tls_only:
            print(algorithm)
            check_key(agent, algorithm)


def test_a_key_under_a_password_opens(release):
    convert = [release.command, "convert", "--format=raw"]
    unlock = ["--password-env=P", "--no-password"]
    options = {"cwd": GOLDEN / "keys", "text": False, "env": {"P": "golden password"}}
    opened = run(*convert, "encrypted.pem", *unlock, **options).stdout
    assert opened == run(*convert, "X-Wing.pem", **options).stdout != b""


def test_stored_abe_keys_work_with_new_ones(agent):
    stored = {path.stem: base64.b64decode(path.read_bytes()) for path in GOLDEN.glob("abe/*")}
    new_key = agent.abe_issue(stored["master"], "country", "NL")
    new_ciphertext = agent.abe_encrypt(stored["public"], "country: NL or region: EU", MESSAGE)
    assert agent.abe_decrypt(stored["attribute"], stored["ciphertext"]) == MESSAGE
    assert agent.abe_decrypt(new_key, stored["ciphertext"]) == MESSAGE
    assert agent.abe_decrypt(stored["attribute"], new_ciphertext) == MESSAGE


@pytest.mark.parametrize("name", ["keyring", "keyring2"])
def test_stored_keyrings_verify_and_open(release, name, tmp_path):
    expected = json.loads((GOLDEN / name / "expected.json").read_text())

    def pq(line, *words, input):
        words = [release.command, *line.split(), *words, "--policy=policy.toml"]
        return run(*words, input=input, text=False, cwd=GOLDEN / name, env={"P": "golden password"})

    for fingerprint, signature in expected["signatures"].items():
        (tmp_path / "signature").write_bytes(bytes.fromhex(signature))
        done = pq("verify --json -r public.pem -s", tmp_path / "signature", input=MESSAGE)
        assert json.loads(done.stdout)["fingerprint"] == fingerprint
    for case in expected["sealed"]:
        data, aad = (case["data"], case["aad"]) if name == "keyring" else (case, "")
        sealed, aad = bytes.fromhex(data), f"--aad={aad}"
        assert pq("open -r plain.pem", aad, input=sealed).stdout == MESSAGE
    assert pq("open -r encrypted.pem --password-env=P", aad, input=sealed).stdout == MESSAGE
