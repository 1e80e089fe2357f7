import json

import pytest
from support import ROOT, TARGET, run

STAGE = TARGET / "stage-release-portable"


def make(*targets, **options):
    return run("make", *targets, "PROFILE=release", cwd=ROOT, timeout=3600, **options)


def test_an_unknown_engine_is_refused():
    done = make("build", "ENGINE=Portable", check=False)
    assert done.returncode != 0
    assert "ENGINE is aws-lc or portable" in done.stderr


def test_the_variable_reaches_every_package():
    lines = make("--dry-run", "build", "jar", "wheel", "ENGINE=portable").stdout.splitlines()
    builds = [line for line in lines if " build --locked" in line]
    builds += [line for line in lines if "tools.dist wheel" in line]
    assert len(builds) == 6
    assert all("--no-default-features" in line for line in builds)
    for package in ("ffi", "python", "cli", "openssl", "kotlin"):
        tree = f"cargo tree --locked -p pqhybrid-{package} --no-default-features -e normal"
        features = run(*tree.split(), "--depth=1", "--format={p} [{f}]", cwd=ROOT).stdout
        assert "/core) []" in features


@pytest.mark.slow
def test_the_demo_runs_on_it():
    assert "refuse an old signature" in make("demo", "ENGINE=portable").stdout
    make("install", "ENGINE=portable", f"PREFIX={STAGE}")
    libraries = ["libpqhybrid.so.1", "python/pqhybrid/_native.abi3.so", "ossl-modules/pqhybrid.so"]
    for library in libraries:
        assert b"aws_lc_" not in (STAGE / "lib" / library).read_bytes()
    speed = run(STAGE / "bin" / "pqhybrid", "speed", "--json", "X-Wing").stdout
    assert json.loads(speed)["engine"] == "portable"
