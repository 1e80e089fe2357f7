import pqhybrid
import pytest
from pqhybrid import hpke

KEY = pqhybrid.DecapsulationKey.generate("X-Wing")
PUBLIC = KEY.public_key()
OPTIONS = {
    "info": b"info",
    "psk": bytes(32),
    "psk_id": b"id",
    "kdf": "SHAKE256",
    "aead": "ChaCha20-Poly1305",
}
CHANGES = [
    {"info": b""},
    {"psk": b"x" * 32},
    {"psk_id": b"other"},
    {"kdf": "HKDF-SHA256"},
    {"aead": "AES-256-GCM"},
]


@pytest.mark.parametrize("change", [*CHANGES, {"aad": b""}], ids=str)
def test_every_option_counts_in_a_single_shot(change):
    options = {**OPTIONS, "aad": b"aad"}
    sealed = hpke.seal(PUBLIC, b"secret", **options)
    assert hpke.open(KEY, sealed, **options) == b"secret"
    with pytest.raises(pqhybrid.DecryptionFailed):
        hpke.open(KEY, sealed, **options | change)


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_every_option_counts_in_a_context(change):
    sender = hpke.Sender(PUBLIC, **OPTIONS)
    secret = sender.export(b"label", 40)
    assert len(secret) == 40
    assert hpke.Recipient(KEY, sender.enc, **OPTIONS).export(b"label", 40) == secret
    assert hpke.Recipient(KEY, sender.enc, **OPTIONS | change).export(b"label", 40) != secret


def test_a_context_keeps_the_order():
    sender = hpke.Sender(PUBLIC)
    first, second = sender.seal(b""), sender.seal(bytes(20_000), aad=b"2")
    assert hpke.open(KEY, sender.enc + first) == b""
    recipient = hpke.Recipient(KEY, sender.enc)
    for early in (second, b"short"):
        with pytest.raises(pqhybrid.DecryptionFailed):
            recipient.open(early, aad=b"2")
    assert recipient.open(first) == b""
    assert recipient.open(second, aad=b"2") == bytes(20_000)


def test_what_cannot_be_honoured_is_refused():
    tls_only = pqhybrid.DecapsulationKey.generate("X25519MLKEM768").public_key()
    for attempt in (
        lambda: hpke.seal(PUBLIC, b"", psk=b""),
        lambda: hpke.seal(PUBLIC, b"", psk_id=b"id"),
        lambda: hpke.seal(PUBLIC, b"", aead="RC4"),
        lambda: hpke.seal(tls_only, b""),
        lambda: hpke.seal(KEY, b""),
        lambda: hpke.open(KEY, b""),
        lambda: hpke.Sender(PUBLIC).export(b"", -1),
        lambda: hpke.Sender(PUBLIC).export(b"", 2**40),
    ):
        with pytest.raises(pqhybrid.Error) as caught:
            attempt()
        assert not isinstance(caught.value, pqhybrid.InternalError)
