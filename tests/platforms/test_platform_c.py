"""The programs of tests/c, with each platform's static and shared library."""

import functools
from collections import Counter
from pathlib import Path

import pytest
from c import bad_calls
from native import C_FLAGS
from support import ROOT, run

C = ROOT / "tests/c"
GOLDEN = ROOT / "tests/golden"


@pytest.fixture(params=["pqhybrid-static", "pqhybrid"], ids=["static", "shared"])
def build(request, release, tmp_path):
    """Compiles a program, and returns a function that runs it."""

    def build(source, *more):
        program = release.compile_c(tmp_path / "test", C / source, *more, package=request.param)
        return functools.partial(release.run, program)

    return build


def test_a_users_program(build):
    assert build("consumer/main.c")().stdout == "secret 32, ciphertext 1120, signature 3373\n"


def test_boundary_rules(build):
    build("boundary.c")()


def test_bad_calls_return_errors(release, build, tmp_path):
    source = tmp_path / "bad_calls.c"
    source.write_text(bad_calls.source((release.tree / "include/pqhybrid.h").read_text()))
    build(source, "-O0", f"-I{C}")()


def test_keyrings(build):
    build("keyring.c")((GOLDEN / "keyring/plain.pem").read_text())


def test_key_formats_and_rsa(build, tmp_path):
    key, signature = tmp_path / "key.pem", tmp_path / "signature"
    run("openssl", "genpkey", "-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:2048", "-out", key)
    signature.write_bytes(build("formats.c")(key.read_text(), text=False).stdout)
    verify = ["-prverify", key, "-sigopt", "rsa_padding_mode:pss", "-signature", signature]
    run("openssl", "dgst", "-sha256", *verify, input="message")


def test_every_operation_on_a_small_stack(build):
    exercised = build("small_stack.c")(env={"QUICK": "1"}).stdout.split()
    assert {"ML-DSA-87", "SLH-DSA-SHAKE-256f", "ECDH-P384"} <= set(exercised)


def test_a_coroutine(release, build):
    if release.target.libc == "musl":
        pytest.skip("musl has no makecontext")
    assert build("coroutine.c")().stdout == "done\n"


def test_threads(build):
    build("threads.c")()


def test_fork(release, build):
    if release.is_windows:
        pytest.skip("Windows has no fork")
    drawn = set(build("fork.c")().stdout.splitlines())
    assert list(Counter(line.split()[0] for line in drawn).values()) == [9] * (8 * 2 * 2)
    program = build("fork_first_use.c")
    for delay in range(0, 10_000, 1000):
        program(delay)


def test_a_fault_comes_back_as_an_error(release, build):
    # The library looks up getrandom by name, which finds only what a program exports.
    exported = [] if release.is_windows else ["-rdynamic"]
    program = build("faults.c", C / "broken_host.c", *exported)
    assert "panicked" in program("panic").stderr
    assert program("getrandom").stderr == ""


def test_the_static_library_links_beside_another_rust_runtime(release, tmp_path):
    ours, theirs = release.static_library, tmp_path / "libneighbour.a"
    target = ["--target", release.target.triple, "-Ctarget-feature=-crt-static"]
    run(
        "rustc",
        "--edition=2024",
        "--crate-type=staticlib",
        *target,
        "-o",
        theirs,
        C / "neighbour.rs",
    )
    sources = [f"-I{C}", Path(__file__).with_name("beside_rust.c"), C / "broken_host.c"]
    for order in [(ours, theirs), (theirs, ours)]:
        done = release.run(release.compile_c(tmp_path / "test", *sources, *order))
        assert done.stderr.count("the neighbour's panic") == 2


def test_loading_and_unloading_with_threads(release, tmp_path):
    program = tmp_path / release.target.program("test")
    libraries = ["-l:libwinpthread.a"] if release.is_windows else ["-pthread", "-ldl"]
    include = f"-I{release.tree / 'include'}"
    run(*release.runner.cc, *C_FLAGS, include, "-o", program, C / "dlopen.c", *libraries)
    release.run(program, release.shared_library)
