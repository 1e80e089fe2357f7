"""GitHub's workflows have never run. This is what can be checked without it."""

import os
import re

import pytest
from support import PEERS, ROOT, missing, run

WORKFLOWS = sorted(ROOT.glob(".github/workflows/*.yml"))


@pytest.fixture
def actionlint():
    """With shellcheck beside it, it checks the scripts too."""
    folder = PEERS / "actionlint" / "bin"
    if not (folder / "actionlint").exists():
        missing("actionlint (make peers)")
    env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    return lambda *files, **options: run(
        folder / "actionlint", *files, env=env, cwd=ROOT, **options
    )


def test_actionlint_accepts_them(actionlint):
    assert WORKFLOWS
    actionlint(*WORKFLOWS)


@pytest.mark.parametrize(
    ("right", "wrong"), [("matrix.runner", "matrix.runer"), ('"$PWD:/work"', "$PWD:/work")]
)
def test_actionlint_notices_a_slip(actionlint, right, wrong):
    text = (ROOT / ".github/workflows/packages.yml").read_text()
    assert actionlint("-", input=text.replace(right, wrong), check=False).returncode == 1


def test_only_the_job_that_publishes_may_write():
    for workflow in WORKFLOWS:
        text = workflow.read_text()
        assert "\npermissions:\n  contents: read\n" in text
        assert text.count("actions/checkout@") == text.count("persist-credentials: false")
        assert len(re.findall(r": write\b", text)) == (workflow.name == "release.yml")
