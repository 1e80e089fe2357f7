import functools
import subprocess

import pytest
from interop.crossing import SOURCES
from platforms.release import Release
from platforms.runners import RUNNABLE, TARGETS, WINE_ENV


@pytest.fixture(scope="session")
def wine_server():
    """Started apart, or Wine's services would inherit a test's pipes and hold them open."""
    if not any(target.system == "windows" for target in TARGETS):
        yield
        return
    detached = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    subprocess.run([*WINE_ENV, "wineserver", "--persistent"], check=True, **detached)
    try:
        subprocess.run([*WINE_ENV, "wine", "wineboot"], check=True, **detached)
        yield
    finally:
        subprocess.run([*WINE_ENV, "wineserver", "--kill"], check=True)


@pytest.fixture(scope="session")
def unpack(tmp_path_factory, wine_server):
    return functools.cache(lambda target: Release(target, tmp_path_factory.mktemp(target.triple)))


@pytest.fixture(params=RUNNABLE, ids=lambda target: target.triple)
def release(request, unpack):
    """Each release that can run here."""
    return unpack(request.param)


@pytest.fixture(scope="session")
def agent_command():
    """The command line of a release's agent: see tests/interop/crossing.py."""

    @functools.cache
    def build(release):
        return release.argv(release.compile_c(release.folder / "agent", SOURCES / "agent.c"))

    return build
