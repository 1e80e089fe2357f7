"""The same binaries on an emulated processor with no AVX2, ADX, BMI or AES instructions."""

import sys

import pytest
from native import C_FLAGS, compile_c, go
from support import ROOT, STAGE, program, run

pytestmark = pytest.mark.slow

MAIN_JOB = "secret 32, ciphertext 1120, signature 3373\n"


def emulated(*command, **options):
    return run(program("qemu-x86_64"), "-cpu", "Nehalem", *command, **options)


@pytest.mark.parametrize("instruction", ["vpaddd %ymm0, %ymm0, %ymm0", "adcx %rax, %rax"])
def test_the_emulator_really_lacks_the_instructions(tmp_path, instruction):
    source = f'int main(void) {{ __asm__("{instruction}"); return 0; }}'
    run("cc", *C_FLAGS, "-xc", "-", input=source, cwd=tmp_path)
    assert "Illegal instruction" in emulated("./a.out", cwd=tmp_path, check=False).stderr


def test_c(tmp_path):
    main = compile_c(tmp_path / "main", ROOT / "tests/c/consumer/main.c")
    assert emulated(main).stdout == MAIN_JOB


def test_go(tmp_path):
    go("test", "-c", "-o", tmp_path / "tests", cwd=ROOT / "go")
    assert (
        "--- PASS: Example" in emulated(tmp_path / "tests", "-test.v", "-test.run=Example").stdout
    )


def test_python_with_what_a_modern_processor_stored():
    # The "s" sets of SLH-DSA share their code with the "f" sets, and would take minutes.
    chosen = "not 128s and not 192s and not 256s"
    emulated(
        sys.executable, "-m", "pytest", "tests/golden/test_golden_keys.py", "-k", chosen, cwd=ROOT
    )


def test_the_provider_and_the_command(tmp_path):
    command, key = STAGE / "bin/pqhybrid", tmp_path / "key.pem"
    providers = [
        "-provider-path",
        STAGE / "lib/ossl-modules",
        "-provider",
        "pqhybrid",
        "-provider",
        "default",
    ]
    emulated(program("openssl"), "genpkey", *providers, "-algorithm", "X-Wing", "-out", key)
    assert emulated(command, "pubkey", key).stdout == run(command, "pubkey", key).stdout
