"""HPKE contexts cross both ways with Go's crypto/hpke, and in PSK mode with CIRCL."""

import base64
import itertools
import json
from pathlib import Path

import pqhybrid
import pytest
import support
from pqhybrid import hpke

KDFS = {"HKDF-SHA256": 1, "HKDF-SHA384": 2, "HKDF-SHA512": 3, "SHAKE128": 16, "SHAKE256": 17}
AEADS = {"AES-128-GCM": 1, "AES-256-GCM": 2, "ChaCha20-Poly1305": 3, "export-only": 0xFFFF}
# Go has no ML-KEM-512.
KEMS = [kem.name for kem in pqhybrid.algorithms() if kem.hpke_id and kem.name != "ML-KEM-512"]
MESSAGES = [b"first", b"", bytes(range(256)) * 9]
INFO, AAD = b"info", b"aad"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    peer = tmp_path_factory.mktemp("hpke") / "peer"
    support.run(
        support.program("go"),
        "build",
        "-buildvcs=false",
        "-o",
        peer,
        cwd=Path(__file__).parent / "peer",
    )

    def ask(**request):
        line = json.dumps(request, default=lambda data: base64.b64encode(data).decode())
        answer = json.loads(support.run(peer, input=line).stdout)
        messages = [base64.b64decode(text or "") for text in answer.pop("Messages") or []]
        fields = {name: base64.b64decode(text or "") for name, text in answer.items()}
        return {**fields, "Messages": messages}

    return ask


def cross(ask, name, kdfs, aeads, **psk):
    kem = pqhybrid.algorithm(name).hpke_id
    ours, theirs = pqhybrid.DecapsulationKey.generate(name), ask(operation="generate", kem=kem)
    their_key = pqhybrid.EncapsulationKey.from_raw(name, theirs["Public"])
    for kdf, aead in itertools.product(kdfs, aeads):
        messages = [] if aead == "export-only" else MESSAGES
        options = {"info": INFO, "kdf": kdf, "aead": aead, **psk}
        common = {"kem": kem, "kdf": KDFS[kdf], "aead": AEADS[aead], "info": INFO, "aad": AAD}
        common |= {"psk": psk.get("psk"), "pskid": psk.get("psk_id")}

        sent = ask(operation="send", key=ours.public_key().to_raw(), messages=messages, **common)
        recipient = hpke.Recipient(ours, sent["Enc"], **options)
        assert [recipient.open(each, AAD) for each in sent["Messages"]] == messages
        assert recipient.export(b"export", 40) == sent["Exported"]

        sender = hpke.Sender(their_key, **options)
        sealed = [sender.seal(each, AAD) for each in messages]
        got = ask(
            operation="receive", key=theirs["Private"], enc=sender.enc, messages=sealed, **common
        )
        assert got["Messages"] == messages
        assert got["Exported"] == sender.export(b"export", 40)


@pytest.mark.parametrize("name", KEMS)
def test_every_suite_crosses_with_crypto_hpke(ask, name):
    cross(ask, name, KDFS, AEADS)


@pytest.mark.parametrize("name", ["X-Wing", "DHKEM-X25519", "DHKEM-P256", "DHKEM-P384"])
def test_psk_mode_crosses_with_circl(ask, name):
    kdfs = [kdf for kdf in KDFS if kdf.startswith("HKDF")]
    aeads = [aead for aead in AEADS if aead != "export-only"]
    cross(ask, name, kdfs, aeads, psk=bytes(range(32)), psk_id=b"key 7")
