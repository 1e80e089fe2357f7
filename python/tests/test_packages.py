"""The wheel, the sdist and a git URL, each installed into a clean environment."""

import os
import shutil
import sys
import tarfile
import zipfile

import pytest
import support
from support import ROOT, TARGET

pytestmark = pytest.mark.slow

NOTICES = {"LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.md"}
# The test is that the sources are complete, so they compile once and without optimisation.
SOURCE_BUILD = {
    "CARGO_TARGET_DIR": TARGET / "python-packages",
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
}
MAIN_JOB = """if True:
    import pqhybrid
    key = pqhybrid.DecapsulationKey.generate("X-Wing")
    secret, ciphertext = key.public_key().encapsulate()
    assert key.decapsulate(ciphertext) == secret
    key = pqhybrid.SigningKey.generate("MLDSA65-Ed25519-SHA512")
    pqhybrid.VerifyingKey.parse(key.public_key().to_pem()).verify(b"m", key.sign(b"m"))
    public, master = pqhybrid.abe.setup()
    assert master.issue({"a": "1"}).decrypt(public.encrypt("a: 1", b"m")) == b"m"
    print(pqhybrid.__file__)
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    support.run("make", "wheel", f"DIST={folder}", cwd=ROOT, timeout=3600)
    return folder


def install_and_run(folder, *requirement, **env):
    support.run(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv" / "bin" / "python"
    env = {**SOURCE_BUILD, **env}
    support.run(python, "-m", "pip", "install", *requirement, cwd=folder, env=env, timeout=3600)
    assert support.run(python, "-I", "-c", MAIN_JOB, cwd=folder).stdout.startswith(str(folder))


def test_the_wheel_installs_with_no_compiler_and_no_index(dist, tmp_path):
    (wheel,) = dist.glob("pqhybrid-*-cp310-abi3-*.whl")
    assert "manylinux_2_17_" in wheel.name and "manylinux2014_" in wheel.name
    names = {os.path.basename(name) for name in zipfile.ZipFile(wheel).namelist()}
    assert names >= {"py.typed", "_native.pyi", *NOTICES}
    install_and_run(tmp_path, "--no-index", wheel, PATH="")


def test_the_sdist_installs(dist, tmp_path):
    (sdist,) = dist.glob("pqhybrid-*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= {".cargo/config.toml", "Cargo.lock", *NOTICES}
    install_and_run(tmp_path, "--no-cache-dir", sdist)


def test_a_git_url_installs(tmp_path):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        support.missing("a git checkout")
    install_and_run(tmp_path, f"git+{ROOT.as_uri()}")
