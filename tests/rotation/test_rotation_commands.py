"""Labels, export, formats and verifying by fingerprint, through the command."""

import base64
import datetime
import os
import time
from pathlib import Path

import pytest
from cli.subject import has_mode
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from rotation import ringfile
from support import ROOT

FORMAT_1 = ROOT / "tests/golden/keyring"
LATER = ringfile.Record("encryption", "primary", 0, "Later-KEM", "", "", b"\7" * 70_000, b"secret")


def states(keys):
    return [(key["role"], key["state"], key["label"]) for key in keys]


def test_one_role_rotates_and_keys_take_labels(pq):
    start = int(time.time())
    pq("keyring new ring -p hybrid.toml --label first")
    pq("keyring rotate ring -p hybrid.toml --role encryption --label", "2027 Q1 Zürich")
    keys = pq.json("keyring add ring -p hybrid.toml --role signature --label spare")
    assert states(keys) == [
        ("signature", "primary", "first"),
        ("encryption", "former", "first"),
        ("encryption", "primary", "2027 Q1 Zürich"),
        ("signature", "staged", "spare"),
    ]
    for key, record in zip(keys, ringfile.read(Path("ring").read_bytes()), strict=True):
        created = datetime.datetime.strptime(key["created"], "%Y-%m-%dT%H:%M:%S%z")
        assert start <= created.timestamp() == record.created <= time.time()

    first = keys[0]["fingerprint"]
    assert pq.json("keyring label ring", first, "")[0]["label"] is None
    assert "\u202e" not in pq("keyring label ring", first, "a\u202eb").stdout.decode()
    before = Path("ring").read_bytes()
    assert "control" in pq.fails(2, "keyring rotate ring -p hybrid.toml --label", "a\nb")
    assert "255" in pq.fails(2, "keyring label ring", first, "x" * 256)
    assert Path("ring").read_bytes() == before


def test_export_gives_keys_that_another_library_uses(pq):
    signing = pq.json("keyring new ring -p classical.toml")[0]["fingerprint"]
    public = serialization.load_pem_public_key(pq("keyring export ring", signing[:8]).stdout)
    signature = pq("sign -r ring -p classical.toml", input=b"m").stdout
    public.verify(signature, b"m", ec.ECDSA(hashes.SHA256()))

    pq("keyring export ring --private -o key.pem", signing)
    assert has_mode("key.pem", 0o600)
    private = serialization.load_pem_private_key(Path("key.pem").read_bytes(), None)
    Path("sig").write_bytes(private.sign(b"m", ec.ECDSA(hashes.SHA256())))
    pq("verify -r ring -p classical.toml -s sig", input=b"m")

    pq("keyring public ring -o ring.pub")
    assert "only its public key" in pq.fails(2, "keyring export ring.pub --private", signing)
    assert "no key" in pq.fails(1, "keyring export ring 00000000")
    assert "would replace" in pq.fails(2, "keyring export ring -f -o ring", signing)


def test_export_drops_no_password_unasked(pq):
    env = {"A": "first", "B": "second"}
    key = pq.json("keyring new ring -p classical.toml --password-env A", env=env)[0]["fingerprint"]
    export = f"keyring export ring {key} --password-env A"
    assert "--no-password" in pq.fails(2, export, "--private", env=env)
    assert "--private" in pq.fails(2, export, "--new-password-env", "B", env=env)
    locked = pq(export, "--private", "--new-password-env", "B", env=env).stdout
    plain = pq(export, "--private", "--no-password", env=env).stdout
    one = serialization.load_pem_private_key(locked, b"second")
    other = serialization.load_pem_private_key(plain, None)
    assert one.private_numbers() == other.private_numbers()


def test_a_private_key_completes_its_public_entry(pq):
    keys = pq.json("keyring new full -p hybrid.toml --label ours")
    pq("keyring public full -o ring")
    for key in keys:
        pq("keyring export full --private -f -o key.pem", key["fingerprint"])
        pq("keyring add ring -p hybrid.toml -k key.pem")
    assert Path("ring").read_bytes() == Path("full").read_bytes()
    assert has_mode("ring", 0o600)
    assert "already" in pq.fails(2, "keyring add ring -p hybrid.toml -k key.pem")


@pytest.mark.parametrize("name", ["plain.pem", "encrypted.pem"])
def test_format_1_stays_until_it_is_upgraded(pq, name):
    password = b"golden password" if name == "encrypted.pem" else None
    unlock = {"env": {"P": "golden password"}}
    ring = "ring --password-env P" if password else "ring"
    Path("ring").write_bytes((FORMAT_1 / name).read_bytes())
    done = pq(f"keyring rotate {ring} -p hybrid.toml", **unlock)
    assert (ringfile.body_of(Path("ring").read_bytes(), password)[4], done.stderr) == (1, b"")
    before = pq.json(f"inspect {ring}", **unlock)
    assert before["format"] == 1
    assert b"format 2" in pq(f"keyring upgrade {ring}", **unlock).stderr
    assert pq.json(f"inspect {ring}", **unlock) == {**before, "format": 2}
    records = ringfile.read(Path("ring").read_bytes(), password)
    assert [key.fingerprint for key in records] == [key["fingerprint"] for key in before["keys"]]


def test_a_label_moves_a_ring_to_format_2_and_says_so(pq):
    Path("ring").write_bytes((FORMAT_1 / "plain.pem").read_bytes())
    done = pq("keyring add ring -p hybrid.toml --role signature --label new")
    assert b"format 2" in done.stderr
    *old, new = ringfile.read(Path("ring").read_bytes())
    assert {key.created for key in old} == {0}
    assert new.label == "new" and new.created > 0


def test_a_key_of_a_later_release_survives_every_change(pq):
    Path("ring").write_bytes(ringfile.write([LATER]))
    Path("data").write_bytes(b"PQHS\1" + bytes.fromhex(LATER.fingerprint) + bytes(100))
    assert b"later release" in pq("keyring list ring").stderr
    assert pq.json("keyring inventory ring data")[0]["algorithm"] == "Later-KEM"
    for line in [
        "seal -r ring -p hybrid.toml",
        "open -r ring -p hybrid.toml data",
        f"keyring export ring {LATER.fingerprint}",
        f"keyring export ring {LATER.fingerprint} --private",
    ]:
        assert "later release" in pq.fails(2, line)

    later, added = pq.json("keyring add ring -p hybrid.toml --role encryption")
    assert (later["known"], later["permission"], added["known"]) == (False, "refuse", True)
    assert ringfile.read(Path("ring").read_bytes())[0] == LATER
    assert ringfile.read(pq("keyring public ring").stdout)[0].private == b""
    pq("keyring promote ring -p hybrid.toml", added["fingerprint"])
    pq.fails(1, "keyring retire ring", LATER.fingerprint, "--if-unused", "data")
    assert len(pq.json("keyring retire ring", LATER.fingerprint)) == 1


def test_an_unknown_private_key_is_a_secret_too(pq):
    Path("ring").write_bytes(ringfile.write([LATER]))
    pq("keyring password ring --new-password-env P", env={"P": "secret"})
    os.chmod("ring", 0o644)
    pq("keyring password ring --password-env P --no-password", env={"P": "secret"})
    assert has_mode("ring", 0o600)
    assert Path("ring").read_bytes() == ringfile.write([LATER])


def test_adding_a_key_imports_no_other_private_key(pq):
    """A private key that cannot be imported shows which commands try."""
    pq("keyring new ring -p hybrid.toml")
    pq("keyring rotate ring -p hybrid.toml")
    records = ringfile.read(Path("ring").read_bytes())
    records[0].private = b"not a key"
    Path("ring").write_bytes(ringfile.write(records))
    pq("keyring add ring -p hybrid.toml --role signature")
    assert ringfile.read(Path("ring").read_bytes())[:-1] == records
    promote = "keyring promote ring -p hybrid.toml"
    assert "does not belong" in pq.fails(2, promote, records[0].fingerprint)


@pytest.mark.parametrize("size", [10, 3 << 20], ids=["short", "streamed"])
def test_verify_tries_only_the_named_key(pq, size):
    Path("message").write_bytes(bytes(size))
    Path("any.toml").write_text(
        '[signature]\nuse = ["Ed25519", "ECDSA-P256-SHA256", "MLDSA65-Ed25519-SHA512"]\n'
        '[encryption]\nuse = "X-Wing"\n'
    )
    sealing = pq.json("keyring new ring -p any.toml")[1]["fingerprint"]
    signers = []
    for name in ["Ed25519", "ECDSA-P256-SHA256", *["MLDSA65-Ed25519-SHA512"] * 2]:
        signers.append(pq.json("keyring add ring -p any.toml -a", name)[-1]["fingerprint"])
        pq("keyring promote ring -p any.toml", signers[-1])
        pq("sign -r ring -p any.toml message -o", signers[-1])

    verify = "verify -r ring message -p any.toml --fingerprint"
    for signer in signers:
        assert pq.json(verify, signer[:8].upper(), "-s", signer)["fingerprint"] == signer
        for other in set(signers) - {signer}:
            assert "not valid" in pq.fails(1, verify, other, "-s", signer)
    assert "no key" in pq.fails(1, verify, "0" * 64, "-s", signers[0])
    assert "for encryption" in pq.fails(1, verify, sealing, "-s", signers[0])
    assert "8 hexadecimal" in pq.fails(2, verify, "", "-s", signers[0])
    strict = verify.replace("any.toml", "strict.toml")
    assert "is classical" in pq.fails(1, strict, signers[0], "-s", signers[0])

    Path("text").write_bytes(base64.b64encode(Path(signers[1]).read_bytes()))
    pq(verify, signers[1], "-s", "text", "--signature-format", "base64")


@pytest.mark.parametrize("empty", [b"PQHK\1\0\0", b"PQHK\2\0\0"], ids=["format 1", "format 2"])
def test_an_rsa_key_keeps_its_padding(pq, empty):
    """A key file can serve either padding, so the ring must remember which it was added for."""
    pss = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
    paddings = {"RSA-PKCS15-SHA256": padding.PKCS1v15(), "RSA-PSS-SHA256": pss}
    Path("rsa.toml").write_text(f"signature.use = {list(paddings)}")
    Path("ring").write_bytes(ringfile.armour(empty, "PQHYBRID KEYRING"))
    for name, expected in paddings.items():
        key = rsa.generate_private_key(65537, 2048)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        plain = key.private_bytes(*form, serialization.NoEncryption())
        pq("convert -f -o key.pem --as", name, "-", input=plain)
        added = pq.json("keyring add ring -p rsa.toml -k key.pem")[-1]["fingerprint"]
        assert pq.json("keyring promote ring -p rsa.toml", added)[-1]["algorithm"] == name
        signature = pq("sign -r ring -p rsa.toml", input=b"m").stdout
        key.public_key().verify(signature, b"m", expected, hashes.SHA256())
    assert ringfile.body_of(Path("ring").read_bytes())[:5] == empty[:5]
    public = pq("keyring public ring").stdout
    assert [key["algorithm"] for key in pq.json("keyring list -", input=public)] == list(paddings)
