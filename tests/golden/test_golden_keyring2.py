"""Keyrings in format 2 must open for ever. Never regenerate them.

One key is on `Example-KEM`, a name that no release will have, so every release must carry it.
"""

import datetime
import json
from pathlib import Path

import pytest
import support
from pqhybrid import Keyring, Policy
from rotation import ringfile

FOLDER = Path(__file__).parent / "keyring2"
POLICY = Policy.parse((FOLDER / "policy.toml").read_bytes())
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
PASSWORD = "golden password"
FILES = {"plain.pem": None, "encrypted.pem": PASSWORD, "public.pem": None}


def load(name):
    return Keyring.parse((FOLDER / name).read_bytes(), POLICY, FILES[name])


@pytest.mark.parametrize("name", FILES)
def test_the_keys_load_and_verify(name):
    command = [support.COMMAND, "keyring", "list", "--json", FOLDER / name]
    unlock = ["--password-env", "P"] if FILES[name] else []
    listed = json.loads(support.run(*command, *unlock, env={"P": PASSWORD}).stdout)
    listing = {key["fingerprint"]: key for key in listed}
    assert listing.keys() == EXPECTED["keys"].keys()
    for fingerprint, key in EXPECTED["keys"].items():
        expected = {**key, "private": key["private"] and name != "public.pem"}
        assert expected.items() <= listing[fingerprint].items()
    ring = load(name)
    for fingerprint, signature in EXPECTED["signatures"].items():
        assert ring.verify(b"golden", bytes.fromhex(signature)).fingerprint().hex() == fingerprint


@pytest.mark.parametrize("name", ["plain.pem", "encrypted.pem"])
def test_the_sealed_data_opens(name):
    ring = load(name)
    assert [ring.open(bytes.fromhex(data)) for data in EXPECTED["sealed"]] == [b"golden"] * 2


def test_the_same_keys_are_written_as_the_same_bytes():
    ring = load("encrypted.pem")
    assert ring.to_bytes() == (FOLDER / "plain.pem").read_bytes()
    assert ring.public().to_bytes() == (FOLDER / "public.pem").read_bytes()


def test_the_manual_is_enough_to_read_and_write_them_without_pqhybrid():
    records = ringfile.read((FOLDER / "encrypted.pem").read_bytes(), PASSWORD.encode())
    assert ringfile.write(records) == (FOLDER / "plain.pem").read_bytes()
    assert [record.fingerprint for record in records] == list(EXPECTED["keys"])
    for record, key in zip(records, EXPECTED["keys"].values(), strict=True):
        created = datetime.datetime.fromtimestamp(record.created, datetime.timezone.utc)
        assert key == {
            "role": record.role,
            "state": record.state,
            "algorithm": record.algorithm,
            "private": bool(record.private),
            "created": f"{created:%Y-%m-%dT%H:%M:%SZ}" if record.created else None,
            "label": record.label or None,
            "kid": record.kid or None,
        }
