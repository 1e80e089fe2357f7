"""The examples: Go's by plain `go get`, Python's from the wheels, and the demo across them."""

import functools
import importlib
import re
import shlex
import shutil

import pytest
from platforms.runners import FREE_THREADED_PYTHON, RUNNABLE
from support import ROOT, run

from tools.dist.layout import DIST, VERSION

DEMO = ROOT / "examples/demo"
MODULE = "github.com/pqhybrid/pqhybrid/go"


@pytest.fixture(scope="session")
def go_programs(tmp_path_factory):
    """A folder with the demo's programs and the package's tests, built without the checkout."""
    modules = tmp_path_factory.mktemp("modules")

    @functools.cache
    def build(release):
        folder = release.folder / "go"
        shutil.copytree(DEMO / "go", folder, ignore=shutil.ignore_patterns("go.mod"))
        env = {
            "GOPROXY": (DIST / "goproxy").as_uri(),
            "GONOSUMDB": MODULE,
            "GOMODCACHE": modules,
            "GOFLAGS": "-modcacherw -buildvcs=false",
            "GOOS": release.target.system,
            "GOARCH": {"x86_64": "amd64", "aarch64": "arm64"}[release.target.arch],
            "CGO_ENABLED": "1",
            "CC": shlex.join(release.runner.cc),
            "PKG_CONFIG": "false",
        }
        go = functools.partial(run, "go", cwd=folder, env=env)
        go("mod", "init", "example")
        go("get", f"{MODULE}@v{VERSION}")
        go("build", "-o", "bin/", "./keys", "./service")
        go("test", "-vet=off", "-c", "-o", f"bin/{release.target.program('tests')}", MODULE)
        return folder / "bin"

    return build


def test_go_examples(release, go_programs):
    program = go_programs(release) / release.target.program("tests")
    output = release.run(program, "-test.v", "-test.run=Example").stdout
    examples = (ROOT / "go/example_test.go").read_text().count("// Output:")
    assert output.count("--- PASS: Example") == examples > 0


def run_python_examples(release, python, site, folder, last_line=""):
    page = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"(?<!-->)\n```python\n(.*?)\n```", page, re.DOTALL)
    assert len(blocks) > 5
    (folder / "examples.py").write_text(
        "\n".join([*blocks, last_line, "print(pqhybrid._native.__file__)"])
    )
    done = release.run(python, "-Werror", "examples.py", cwd=folder, env={"PYTHONPATH": site})
    assert site.name in done.stdout.splitlines()[-1]


def test_python_examples(release, tmp_path):
    run_python_examples(release, release.runner.python, release.install_wheel(), tmp_path)


THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor

shared = pqhybrid.DecapsulationKey.generate("X-Wing")

def round_trip(_):
    secret, ciphertext = shared.public_key().encapsulate()
    return shared.decapsulate(ciphertext) == secret

with ThreadPoolExecutor(8) as pool:
    assert all(pool.map(round_trip, range(400)))
assert not sys._is_gil_enabled()
"""


def test_free_threaded_python(unpack, tmp_path):
    native = [target for target in RUNNABLE if target.triple == "x86_64-unknown-linux-gnu"]
    release = unpack(native[0]) if native else pytest.skip("it runs on x86-64 with glibc")
    site = release.install_wheel("3.14", "cp314t")
    run_python_examples(release, FREE_THREADED_PYTHON, site, tmp_path, THREADS)


def test_demo(release, go_programs, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(release.install_wheel()))
    # An emulated Python takes seconds to start without its cache.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.syspath_prepend(DEMO)
    monkeypatch.chdir(tmp_path)
    demo = importlib.import_module("run")

    def programs(name):
        commands = {
            "C": [release.compile_c(tmp_path / name, DEMO / "c" / f"{name}.c")],
            "Python": [release.runner.python, "-S", DEMO / "python" / f"{name}.py"],
            "Go": [go_programs(release) / release.target.program(name)],
        }
        return [demo.Program(who, release.argv(*words)) for who, words in commands.items()]

    (tmp_path / "message").write_bytes(demo.MESSAGE)
    (tmp_path / "forgery").write_bytes(demo.FORGERY)
    keys = programs("keys")
    demo.exchange_keys(keys, "X-Wing")
    demo.check_signatures(keys, "MLDSA65-Ed25519-SHA512")
    demo.migrate(programs("service"))
