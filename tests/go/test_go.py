"""The Go module: its own tests, its peers, and its use from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from native import broken_host, go, go_env
from support import ROOT, missing, run

HERE = Path(__file__).parent
MODULE = "github.com/pqhybrid/pqhybrid/go"
EXPECTED = "secret 32, ciphertext 1120, signature 3373\n"
OLDEST_GO, GO_WITH_MLDSA = "go1.24.0", "go1.27.3"


def outside_module(folder, program):
    """A module of its own around `program`, with a copy of ours that has nothing above its root."""
    project = Path(shutil.copytree(HERE / program, folder / program))
    ours = shutil.copytree(ROOT / "go", folder / "ours")
    go("mod", "init", f"example.com/{program}", cwd=project)
    go("mod", "edit", "-replace", f"{MODULE}={ours}", cwd=project)
    go("mod", "tidy", cwd=project)
    return project


def build(project, *flags):
    go("build", "-o", "main", *flags, cwd=project)
    return project / "main"


def needs_shared_library(executable):
    return "[libpqhybrid.so.1]" in run("readelf", "-d", executable).stdout


def test_package_and_examples_under_the_race_detector():
    go("test", "-race", "-count=1", ".", cwd=ROOT / "go")


def test_standard_library_and_circl():
    go("test", "-count=1", ".", cwd=HERE / "peers")


def toolchain(release):
    """The environment that selects a release of Go, which the go command downloads once."""
    env = {"GOTOOLCHAIN": release}
    if go("version", cwd=HERE, env=env, check=False).returncode != 0:
        missing(f"the toolchain {release}")
    return env


def test_the_oldest_supported_go():
    assert f"\ngo {OLDEST_GO[2:-2]}\n" in (ROOT / "go" / "go.mod").read_text()
    go("test", "-count=1", ".", cwd=ROOT / "go", env=toolchain(OLDEST_GO))


def test_standard_library_with_mldsa():
    done = go("test", "-count=1", "-v", ".", cwd=HERE / "peers", env=toolchain(GO_WITH_MLDSA))
    assert "--- PASS: TestMLDSAInX509AndBothRolesOfTLS" in done.stdout


@pytest.fixture(scope="module")
def dropped(tmp_path_factory):
    return build(outside_module(tmp_path_factory.mktemp("dropped"), "dropped"))


@pytest.mark.parametrize(
    ("sort", "count"), [("keyrings", 40_000), ("private-keys", 40_000), ("public-keys", 200_000)]
)
def test_the_collector_frees_dropped_objects_in_time(dropped, sort, count):
    """If it did not feel the library's memory, each of these would hold some 700 MiB or more."""
    mebibytes = int(run(dropped, sort, count, env={"GOGC": 100}).stdout)
    assert mebibytes < 320


def test_outside_module_plain_then_vendored(tmp_path):
    project = outside_module(tmp_path, "consumer")
    assert run(build(project)).stdout == EXPECTED
    assert not needs_shared_library(project / "main")

    go("mod", "vendor", cwd=project)
    shutil.rmtree(tmp_path / "ours")
    (project / "main").unlink()
    assert run(build(project, "-mod=vendor")).stdout == EXPECTED


def test_shared_library_by_build_tag(tmp_path):
    executable = build(outside_module(tmp_path, "consumer"), "-tags=pqhybrid_dynamic")
    assert needs_shared_library(executable)
    assert run(executable, env=go_env()).stdout == EXPECTED


def public_interface():
    """Each exported declaration and field, as `go doc` prints it, without the comments."""
    lines, group = set(), ""
    text = go("doc", "-all", cwd=ROOT / "go").stdout
    for line in re.findall(r"^(?:func |type |const |var |\t).*", text, re.MULTILINE):
        words = " ".join(re.sub(r"//.*|= (sentinel|errors\.New)\(.*", "", line).split())
        if line.startswith(("const ", "var ")) and not line.endswith("("):
            lines.add(words.replace(" ", ": ", 1))
        elif not line.startswith("\t"):
            group = words.rstrip(" {(")
            lines.add(group)
        elif words:
            lines.add(f"{group}: {words}")
    return lines - {"const", "var"}


def test_interface_matches_its_snapshot():
    """Add a line to interface.txt for each new name. A released line never changes."""
    assert public_interface() == set((HERE / "interface.txt").read_text().splitlines())


def test_go_doc_lists_every_error_and_constant():
    names = re.findall(r"^(?:const|var): (\w+)", (HERE / "interface.txt").read_text(), re.M)
    assert {"ErrKeyNotFound", "KindSignature"} <= set(names)
    summary = go("doc", cwd=ROOT / "go").stdout
    assert [name for name in names if not re.search(rf"(const|var) {name} ", summary)] == []


def test_without_cgo_the_one_error_says_so():
    done = go("build", ".", cwd=ROOT / "go", env={"CGO_ENABLED": "0"}, check=False)
    [error] = [line for line in done.stderr.splitlines() if not line.startswith("#")]
    assert "pqhybrid needs cgo: set CGO_ENABLED=1" in error


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return build(outside_module(tmp_path_factory.mktemp("faults"), "faults"))


@pytest.mark.parametrize(
    ("fault", "expected"), [("getrandom", "true false <nil>\n"), ("stack", "false true <nil>\n")]
)
def test_a_fault_comes_back_as_an_error(faults, tmp_path, fault, expected):
    # New threads take their stack size from this limit.
    with_small_stacks = ["sh", "-c", 'ulimit -s 64 && exec "$@"', "sh"]
    assert run(*with_small_stacks, faults, fault, env=broken_host(tmp_path)).stdout == expected
