"""The jar, installed and used as the manual says, by a Maven project outside the checkout."""

import re
import shutil
import subprocess
from pathlib import Path

import native
import pqhybrid
import pytest
import support

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
MANUAL = (support.ROOT / "docs" / "jvm.md").read_text()
CLASSPATH_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
# So that the test never replaces a jar that the developer has installed.
TEST_VERSION = "0-test"


def block(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    work = tmp_path_factory.mktemp("jvm")
    maven = [support.program("mvn"), "--batch-mode", "--quiet"]
    profile = support.STAGE.name.removeprefix("stage-")
    support.run("make", "jar", f"PROFILE={profile}", f"DIST={work}/dist", cwd=support.ROOT)
    install = block("sh").splitlines()[1].split()[1:]
    support.run(*maven, *install, f"-Dversion={TEST_VERSION}", cwd=work)

    project = shutil.copytree(HERE / "consumer", work / "project")
    pom = project / "pom.xml"
    dependency = block("xml").replace(f">{pqhybrid.__version__}<", f">{TEST_VERSION}<")
    pom.write_text(pom.read_text().replace("<!-- DEPENDENCY -->", dependency))
    (project / "src" / "Main.kt").write_text(block("kotlin"))
    (project / "src" / "Exchange.java").write_text(block("java"))
    support.run(*maven, "compile", CLASSPATH_GOAL, "-Dmdep.outputFile=classpath", cwd=project)
    classpath = f"{project}/target/classes:{(project / 'classpath').read_text()}"

    def run(*arguments, env=None, **options):
        # With no library path, only the native library inside the jar can be found.
        command = [support.program("java"), "-cp", classpath, *arguments]
        return support.run(*command, env={"LD_LIBRARY_PATH": "", **(env or {})}, **options)

    return run


@pytest.fixture(scope="module")
def go_peer(tmp_path_factory):
    peer = tmp_path_factory.mktemp("go") / "peer"
    native.go("build", "-buildvcs=false", "-o", peer, cwd=HERE / "gopeer")
    return peer


@pytest.mark.parametrize("main", ["MainKt", "Exchange"], ids=["kotlin", "java"])
def test_it_verifies_python_and_agrees_with_go(java, go_peer, tmp_path, main):
    key = pqhybrid.SigningKey.generate("MLDSA65-Ed25519-SHA512")
    (tmp_path / "signer.pem").write_bytes(key.public_key().to_pem())
    (tmp_path / "message").write_bytes(b"from Python")
    (tmp_path / "signature").write_bytes(key.sign(b"from Python"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([go_peer], cwd=tmp_path, text=True, **pipes) as go:
        assert go.stdout.readline() == "ready\n"
        secret = java(main, cwd=tmp_path).stdout
        assert re.fullmatch("[0-9a-f]{64}\n", secret)
        assert go.communicate("\n")[0] == secret

    (tmp_path / "message").write_bytes(b"from someone else")
    refused = java(main, cwd=tmp_path, check=False)
    assert refused.returncode != 0
    assert "InvalidSignature" in refused.stderr


def test_every_algorithm_works(java):
    names = java("checks.ChecksKt", "registry").stdout.split()
    assert names == [row.name for row in pqhybrid.algorithms()]


@pytest.mark.parametrize("check", ["mistakes", "threads"])
def test_kotlin_check(java, check):
    assert java("checks.ChecksKt", check).stderr == ""


def test_a_panic_and_a_failing_generator_are_exceptions(java, tmp_path):
    assert "panicked" in java("checks.ChecksKt", "faults", env=native.broken_host(tmp_path)).stderr


def test_abe_from_python_decrypts(java, tmp_path):
    public, master = pqhybrid.abe.setup()
    (tmp_path / "key").write_bytes(master.issue({"country": "NL"}).to_bytes())
    (tmp_path / "allowed").write_bytes(public.encrypt("country: NL", b"for NL"))
    (tmp_path / "denied").write_bytes(public.encrypt("country: US", b"for US"))
    assert java("checks.ChecksKt", "abe", cwd=tmp_path).stdout == "for NL"
