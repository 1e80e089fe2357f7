"""Threads, forks, small stacks and large messages."""

import sys
import threading

import pqhybrid
import pytest
import support


def run_script(script):
    return support.run(sys.executable, "-c", "if True:" + script).stdout.split()


def signing():
    key = pqhybrid.SigningKey.generate("ML-DSA-65")
    return lambda: key.sign(b"message")


def decryption():
    public, master = pqhybrid.abe.setup()
    key, ciphertext = master.issue({"a": "1"}), public.encrypt("a: 1", b"secret")
    return lambda: key.decrypt(ciphertext)


def encapsulation(name="X-Wing"):
    return pqhybrid.DecapsulationKey.generate(name).public_key().encapsulate


def lets_another_thread_run(operation, attempts):
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # The first call may import a module, and reading its file releases the GIL.
    operation()
    # From here, the other thread runs only if the operation lets it.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(attempts):
            operation()
            if ran:
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize("prepare", [signing, decryption, encapsulation])
def test_slow_work_releases_the_gil(prepare):
    assert lets_another_thread_run(prepare(), attempts=100_000)


def test_quick_work_keeps_the_gil():
    assert not lets_another_thread_run(encapsulation("ML-KEM-768"), attempts=2000)


def test_threads_with_small_stacks_race_the_first_use():
    assert run_script("""
        import threading, pqhybrid
        from concurrent.futures import ThreadPoolExecutor
        threading.stack_size(64 * 1024)
        barrier = threading.Barrier(32)
        shared = pqhybrid.DecapsulationKey.generate("MLKEM1024-ECDH-P384-SHA3-256")

        def work(_):
            barrier.wait()
            secret, ciphertext = shared.public_key().encapsulate()
            key = pqhybrid.SigningKey.generate("MLDSA87-ECDSA-P384-SHA512")
            key = pqhybrid.SigningKey.parse(key.to_pem())
            signer = key.signer()
            signer.update(b"m")
            key.public_key().verify(b"m", signer.finish())
            key.public_key().verify(b"m", key.sign(b"m"))
            return shared.decapsulate(ciphertext) == secret

        with ThreadPoolExecutor(32) as pool:
            print(sum(pool.map(work, range(32))))
    """) == ["32"]


def test_forked_children_draw_their_own_randomness():
    lines = run_script("""
        import hashlib, os, pqhybrid
        signing = pqhybrid.SigningKey.generate("ML-DSA-44")
        public = pqhybrid.DecapsulationKey.generate("X-Wing").public_key()

        def draw():
            key = pqhybrid.SigningKey.generate("Ed25519")
            for value in key.to_raw(), public.encapsulate().ciphertext, signing.sign(b"m"):
                print(hashlib.sha256(value).hexdigest(), flush=True)

        draw()
        for _ in range(8):
            if os.fork() == 0:
                draw()
                os._exit(0)
            os.wait()
    """)
    assert len(set(lines)) == 27


def test_a_100_mb_message_is_not_copied():
    (peak,) = run_script("""
        import pathlib, re, pqhybrid

        def peak():
            status = pathlib.Path("/proc/self/status").read_text()
            return int(re.search(r"VmHWM:\\s*(\\d+)", status)[1]) * 1024

        public, master = pqhybrid.abe.setup()
        key = master.issue({"a": "1"})
        before = peak()
        ciphertext = public.encrypt("a: 1", b"x" * 100_000_000)
        assert key.decrypt(ciphertext).count(b"x") == 100_000_000
        print(peak() - before)
    """)
    assert 190_000_000 < int(peak) < 220_000_000
