"""Every export, called correctly and then with each argument spoiled in turn."""

from pathlib import Path

import pytest
from c import bad_calls
from native import compile_c
from support import STAGE, program, run


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    source = tmp_path_factory.mktemp("bad_calls") / "bad_calls.c"
    source.write_text(bad_calls.source((STAGE / "include" / "pqhybrid.h").read_text()))
    return compile_c(source.with_suffix(""), source, "-O0", f"-I{Path(__file__).parent}")


def test_bad_calls_return_errors(executable):
    run(executable)


def test_bad_calls_are_clean_under_valgrind(executable):
    checks = ["--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite"]
    run(program("valgrind"), "--quiet", *checks, executable, env={"QUICK": "1"})
