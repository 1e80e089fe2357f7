"""sign and verify, whole and streamed."""

import os
import random
import resource
import subprocess
from pathlib import Path

import pytest
import support

CHUNK = 256 << 10
LONG = random.Random(1).randbytes(3_000_001)


def test_every_signature_algorithm(pq, algorithms):
    for algorithm in algorithms:
        name = algorithm["name"]
        if algorithm["kind"] != "signature" or (name.startswith("SLH") and "128f" not in name):
            continue
        pq("keygen -f -o key.pem", name)
        pq("pubkey -f key.pem -o key.pub")
        for message in [b"", LONG]:
            pq("sign -k key.pem -f -o sig", input=message)
            assert pq.json("verify -k key.pub -s sig", input=message)["algorithm"] == name
            assert "not valid" in pq.fails(1, "verify -k key.pub -s sig", input=message + b"x")


@pytest.mark.parametrize("size", [CHUNK - 1, CHUNK, 4 * CHUNK, 4 * CHUNK + 1, 40 * CHUNK])
def test_openssl_agrees_on_ecdsa_at_each_chunk_boundary(pq, openssl, size):
    Path("message").write_bytes(random.Random(size).randbytes(size))
    pq("keygen ECDSA-P256-SHA256 -o key.pem")
    pq("sign -k key.pem -o ours", input=Path("message").read_bytes())
    openssl("dgst -sha256 -prverify key.pem -signature ours message")
    openssl("dgst -sha256 -sign key.pem -out theirs message")
    pq("verify -k key.pem -s theirs message")


def test_openssl_agrees_on_streamed_ml_dsa(pq, openssl):
    Path("message").write_bytes(LONG)
    pq("keygen ML-DSA-65 -o key.pem")
    pq("sign -k key.pem -c release -o ours", input=LONG)
    common = "pkeyutl -inkey key.pem -in message -pkeyopt context-string:release"
    openssl(f"{common} -verify -sigfile ours", "3.5")
    openssl(f"{common} -sign -out theirs", "3.5")
    pq("verify -k key.pem -c release -s theirs", input=LONG)
    pq.fails(1, "verify -k key.pem -s theirs", input=LONG)


def test_a_context_is_never_dropped(pq):
    pq("keygen Ed25519 -o key.pem")
    pq("sign -k key.pem -o sig")
    assert "context" in pq.fails(2, "sign -k key.pem -c app")
    assert "context" in pq.fails(2, "verify -k key.pem -s sig -c app")


def test_a_stream_larger_than_the_memory_allowed(pq):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (24 << 20, 24 << 20))

    with open("image", "wb") as image:
        image.truncate(100 << 20)
    pq("keygen MLDSA65-Ed25519-SHA512 -o key.pem")
    pq("sign -k key.pem image -o sig", preexec_fn=limit_memory)
    pq("verify -k key.pem -s sig image", preexec_fn=limit_memory)
    pq("keygen Ed25519 -o twice.pem")
    assert "memory" in pq.fails(2, "sign -k twice.pem image", preexec_fn=limit_memory)


def test_a_two_pass_algorithm_states_its_limit(pq):
    with open("image", "wb") as image:
        image.truncate((1 << 30) + 1)
    pq("keygen Ed25519 -o key.pem")
    pq("sign -k key.pem -o sig")
    assert "1 GiB" in pq.fails(2, "sign -k key.pem image")
    assert "1 GiB" in pq.fails(2, "verify -k key.pem -s sig image")


def test_a_two_pass_algorithm_reads_the_file_once(pq):
    Path("message").write_bytes(LONG)
    pq("keygen Ed25519 -o key.pem")
    tracer = [support.program("strace"), "-f", "-qq", "-o", "trace", "-P", "message"]
    support.run(*tracer, *pq.argv("sign -k key.pem message -o sig"))
    calls = Path("trace").read_text().splitlines()
    assert sum(int(call.rsplit("= ")[-1]) for call in calls if " read(" in call) == len(LONG)
    assert not [call for call in calls if " mmap(" in call]


def test_an_unreadable_message_is_not_signed_as_empty(pq):
    pq("keygen ML-DSA-44 -o key.pem")
    assert "directory" in pq.fails(2, "sign -k key.pem .")


@pytest.mark.parametrize("message", [b"short", LONG], ids=["short", "long"])
def test_a_keyring_says_which_key_matched(pq, message):
    pq("keyring new ring -p classical.toml")
    pq("sign -r ring -p classical.toml -o 0.sig", input=message)
    pq("keygen Ed25519 -o ed.pem")
    pq("keyring add ring -p hybrid.toml -k ed.pem")
    pq("sign -k ed.pem -o 1.sig", input=message)
    for number in (2, 3):
        keys = pq.json("keyring rotate ring -p hybrid.toml")
        pq(f"sign -r ring -p hybrid.toml -o {number}.sig", input=message)

    signers = [key["fingerprint"] for key in keys if key["role"] == "signature"]
    assert len(signers) == 4
    for number, signer in enumerate(signers):
        found = pq.json(f"verify -r ring -p hybrid.toml -s {number}.sig", input=message)
        assert found["fingerprint"] == signer
    refused = pq.json("verify -r ring -p strict.toml -s 0.sig", input=message, status=1)
    assert refused["valid"] is False
    assert "policy" in refused["error"]


def test_a_policy_governs_a_lone_key(pq):
    pq("keygen ECDSA-P256-SHA256 -o key.pem")
    pq("sign -k key.pem -p classical.toml -o sig")
    assert "policy" in pq.fails(1, "sign -k key.pem -p hybrid.toml")
    pq("verify -k key.pem -p hybrid.toml -s sig")
    assert "policy" in pq.fails(1, "verify -k key.pem -p strict.toml -s sig")


def test_a_key_of_another_role_is_refused(pq):
    pq("keygen X-Wing -o kem.pem")
    pq("keygen ML-DSA-44 -o key.pem")
    pq("pubkey key.pem -o key.pub")
    assert "X-Wing" in pq.fails(2, "sign -k kem.pem")
    assert "private" in pq.fails(2, "sign -k key.pub")
    assert "ML-DSA-44" in pq.fails(2, "seal -k key.pub")


def test_progress_shows_on_a_terminal_only(pq):
    pq("keygen ML-DSA-44 -o key.pem")
    piped = subprocess.Popen(
        pq.argv("sign -k key.pem -o quiet.sig"), stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    reading, writing = os.pipe()
    terminal = pq.on_terminal("sign -k key.pem -o sig", stdin=reading)
    os.close(reading)
    with open(writing, "wb") as pipe:
        pipe.write(LONG)
        pipe.flush()
        terminal.wait_for(b"signing: 2 MB")
    assert terminal.finish() == 0
    assert terminal.screen.endswith(b"\r\x1b[K")
    assert piped.communicate(LONG)[1] == b""
    pq("verify -k key.pem -s sig", input=LONG)
