import hashlib
from concurrent.futures import ThreadPoolExecutor

import pqhybrid
import pytest
from pqhybrid import InvalidSignature, SigningKey

KEY = SigningKey.generate("MLDSA65-Ed25519-SHA512")
PUBLIC = KEY.public_key()


def test_a_signature_binds_message_and_context():
    signature = KEY.sign(b"message", context=b"app")
    assert PUBLIC.verify(b"message", signature, context=b"app") is None
    for arguments in (
        (b"massage", signature, b"app"),
        (b"message", signature),
        (b"message", signature[:-1], b"app"),
        (b"message", b"", b"app"),
    ):
        with pytest.raises(InvalidSignature):
            PUBLIC.verify(*arguments)


def test_a_context_is_never_dropped():
    key = SigningKey.generate("ECDSA-P256-SHA256")
    for attempt in (
        lambda: key.sign(b"m", context=b"app"),
        lambda: key.signer(context=b"app"),
        lambda: key.public_key().verify(b"m", key.sign(b"m"), context=b"app"),
        lambda: key.public_key().verifier(context=b"app"),
    ):
        with pytest.raises(pqhybrid.Error, match="context"):
            attempt()


def test_ecdsa_digests_and_fixed_width_signatures():
    key = SigningKey.generate("ECDSA-P384-SHA384")
    digest = hashlib.sha384(b"message").digest()
    signature = key.sign_digest(digest)
    key.public_key().verify(b"message", signature)
    key.public_key().verify_digest(digest, key.sign(b"message"))
    with pytest.raises(InvalidSignature):
        key.public_key().verify_digest(digest[::-1], signature)
    fixed = pqhybrid.ecdsa.der_to_p1363(key.algorithm, signature)
    assert len(fixed) == 96
    assert pqhybrid.ecdsa.p1363_to_der("ECDSA-P384-SHA384", fixed) == signature


def test_a_stream_gives_the_ordinary_signature():
    chunks = [b"a", b"", bytes(100_000), bytearray(b"z")]
    signer, verifier = KEY.signer(context=b"app"), PUBLIC.verifier(context=b"app")
    for chunk in chunks:
        signer.update(chunk)
        verifier.update(chunk)
    PUBLIC.verify(b"".join(chunks), signer.finish(), context=b"app")
    verifier.verify(KEY.sign(b"".join(chunks), context=b"app"))


def test_a_stream_ends_once():
    signer, verifier = KEY.signer(), PUBLIC.verifier()
    signature = signer.finish()
    with pytest.raises(InvalidSignature):
        verifier.verify(signature[::-1])
    for attempt in (
        signer.finish,
        lambda: signer.update(b""),
        lambda: verifier.verify(signature),
        lambda: verifier.update(b""),
    ):
        with pytest.raises(pqhybrid.InvalidInput, match="finished"):
            attempt()


def test_an_algorithm_that_reads_twice_cannot_stream():
    key = SigningKey.generate("Ed25519")
    assert not key.algorithm.can_stream
    with pytest.raises(pqhybrid.Unsupported):
        key.signer()


def test_threads_that_share_a_stream_take_turns():
    signer = KEY.signer()
    chunks = [bytes(50_000), bytes(10)] * 100
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(signer.update, chunks))
    PUBLIC.verify(b"".join(chunks), signer.finish())
