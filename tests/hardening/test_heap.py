from pathlib import Path

import pqhybrid
from native import compile_c
from support import run


def test_a_freed_key_leaves_no_secret_on_the_heap(tmp_path):
    program = compile_c(tmp_path / "scan", "-fno-builtin", Path(__file__).with_name("heap_scan.c"))
    assert run(program).stdout == f"{len(pqhybrid.algorithms())} scanned\n"
