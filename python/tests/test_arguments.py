import array
import mmap
import sys
import threading
from pathlib import Path

import pqhybrid
import pytest
import support
from pqhybrid import SigningKey, _native

KEY = SigningKey.generate("Ed25519")


class BytesSubclass(bytes):
    pass


def mapped(data):
    region = mmap.mmap(-1, len(data))
    region.write(data)
    return region


@pytest.mark.parametrize(
    "message",
    [
        BytesSubclass(b"abcd"),
        bytearray(b"abcd"),
        memoryview(b"abcd"),
        memoryview(b"a.b.c.d.")[::2],
        array.array("I", b"abcd"),
        mapped(b"abcd"),
    ],
    ids=lambda message: type(message).__name__,
)
def test_any_bytes_like_object_works_and_is_left_as_it_was(message):
    assert KEY.sign(message) == KEY.sign(b"abcd")
    assert bytes(memoryview(message)) == b"abcd"


@pytest.mark.parametrize("message", ["secret text", 4, [1, 2], None])
def test_other_types_are_refused(message):
    with pytest.raises(pqhybrid.InvalidType, match="bytes-like") as caught:
        KEY.sign(message)
    assert isinstance(caught.value, TypeError)
    assert "secret" not in str(caught.value)


def test_odd_arguments_raise_our_errors():
    released = memoryview(b"abcd")
    released.release()
    for attempt in (
        lambda: KEY.sign(released),
        lambda: KEY.to_encrypted_pem("\ud800"),
        lambda: SigningKey.generate(b"Ed25519"),
        lambda: SigningKey.generate("Ed25519\0"),
        lambda: SigningKey.parse(Path("key.pem")),
    ):
        with pytest.raises(pqhybrid.Error):
            attempt()


def test_a_buffer_that_changes_during_signing_is_read_once():
    """Two different readings would give a signature that is valid for neither message."""
    message = bytearray(200_000)
    expected = {KEY.sign(bytes(message[:-1]) + bytes([last])) for last in (0, 1)}
    stop = threading.Event()

    def flip():
        while not stop.is_set():
            message[-1] ^= 1

    thread = threading.Thread(target=flip)
    thread.start()
    try:
        signatures = {KEY.sign(memoryview(message).toreadonly()) for _ in range(40)}
    finally:
        stop.set()
        thread.join()
    assert signatures <= expected


def test_every_kind_of_error_has_its_own_exception():
    renamed = {"Randomness": "RandomnessFailed", "Internal": "InternalError"}
    classes = []
    for kind, exception in _native._exception_of_each_kind():
        name = renamed.get(kind, kind)
        assert name in pqhybrid.__all__ and type(exception) is getattr(pqhybrid, name), kind
        classes.append(type(exception))
    assert {*classes, pqhybrid.InvalidType} == set(pqhybrid.Error.__subclasses__())


def test_a_panic_is_an_ordinary_error():
    with pytest.raises(pqhybrid.InternalError):
        _native._panic()
    KEY.public_key().verify(b"still works", KEY.sign(b"still works"))


def test_a_failing_random_generator_is_an_error(tmp_path):
    (tmp_path / "shim.c").write_text(
        """
        #include <errno.h>
        #include <stdlib.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        ssize_t getrandom(void *out, size_t len, unsigned flags) {
            if (!getenv("NO_RANDOM")) return syscall(SYS_getrandom, out, len, flags);
            errno = EIO;
            return -1;
        }
        """
    )
    support.run("cc", "-shared", "-fPIC", "-o", "shim.so", "shim.c", cwd=tmp_path)
    script = """if True:
        import os, pqhybrid
        public = pqhybrid.DecapsulationKey.generate("X-Wing").public_key()
        os.environ["NO_RANDOM"] = "1"
        for attempt in (public.encapsulate, pqhybrid.abe.setup,
                        lambda: pqhybrid.SigningKey.generate("ML-DSA-65")):
            try:
                attempt()
            except pqhybrid.RandomnessFailed:
                print("refused")
    """
    done = support.run(sys.executable, "-c", script, env={"LD_PRELOAD": tmp_path / "shim.so"})
    assert done.stdout.split() == ["refused"] * 3
