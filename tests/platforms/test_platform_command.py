"""The command's own tests, run again on each platform's command."""

import sys

from support import ROOT, run

GOLDEN = ["tests/golden/test_golden_key_formats.py", "tests/golden/test_golden_keyring2.py"]
EVERYTHING = ["tests/cli", "tests/rotation", *GOLDEN]
# All of them would take an emulated processor a quarter of an hour.
MAIN_JOBS = [
    *(f"tests/cli/test_cli_{name}.py" for name in ["abe", "keyring", "keys", "sign", "tls_probe"]),
    "tests/cli/test_cli_durability.py::test_rotations_at_once_lose_no_key",
    *GOLDEN,
    "-k",
    "not (test_every_ or _limit or test_importing_keys or test_a_password_lasts)",
]


def test_command(release, tmp_path):
    env = {"PQHYBRID_COMMAND": release.command, "PQHYBRID_PLATFORM": release.target.triple}
    if release.is_windows:
        env["PQHYBRID_WINE"] = release.script("wine")
    tests = MAIN_JOBS if release.runner.emulates_processor else EVERYTHING
    options = ["-q", "-m", "not slow", "-p", "no:cacheprovider", "--basetemp", tmp_path / "inner"]
    run(sys.executable, "-m", "pytest", *options, *tests, cwd=ROOT, env=env, timeout=3600)
