"""The command's own tests, run again on each platform's command."""

import sys

from support import ROOT, run

TESTS = [
    "tests/cli",
    "tests/rotation",
    "tests/golden/test_golden_key_formats.py",
    "tests/golden/test_golden_keyring2.py",
]


def test_command(release, tmp_path):
    env = {"PQHYBRID_COMMAND": release.command, "PQHYBRID_PLATFORM": release.target.triple}
    if release.is_windows:
        env["PQHYBRID_WINE"] = release.script("wine")
    options = ["-q", "-m", "not slow", "-p", "no:cacheprovider", "--basetemp", tmp_path / "inner"]
    done = run(sys.executable, "-m", "pytest", *options, *TESTS, cwd=ROOT, env=env, timeout=3600)
    print(done.stdout)
