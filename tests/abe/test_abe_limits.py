"""Input past a limit is refused quickly and in little memory."""

from pathlib import Path

import native
import support


def test_limits_hold_under_caps_on_time_and_memory(tmp_path):
    support.run(native.compile_c(tmp_path / "limits", Path(__file__).parent / "limits.c"))
