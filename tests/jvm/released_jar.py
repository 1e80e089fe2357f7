"""What it takes to run Golden.java on the release's jar."""

import functools
import os
import tempfile
from pathlib import Path

from support import ROOT, program, run

from tools.dist.layout import DIST, VERSION

JAR = DIST / f"pqhybrid-{VERSION}.jar"
LIBRARIES = {
    "x86_64-unknown-linux-gnu": "linux-x86-64/libpqhybrid_jvm.so",
    "aarch64-unknown-linux-gnu": "linux-aarch64/libpqhybrid_jvm.so",
    "x86_64-unknown-linux-musl": "linux-x86-64/libpqhybrid_jvm_musl.so",
    "aarch64-unknown-linux-musl": "linux-aarch64/libpqhybrid_jvm_musl.so",
    "x86_64-pc-windows-gnu": "win32-x86-64/pqhybrid_jvm.dll",
    "aarch64-apple-darwin": "darwin-aarch64/libpqhybrid_jvm.dylib",
}
EXPECTED = "secret 32, ciphertext 1120, signature 3373\n"


@functools.cache
def dependencies():
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    maven = [program("mvn"), "--batch-mode", "--quiet", "--file", ROOT / "bindings/kotlin/pom.xml"]
    with tempfile.TemporaryDirectory() as folder:
        run(*maven, goal, f"-Dmdep.outputFile={folder}/classpath")
        return Path(folder, "classpath").read_text().split(os.pathsep)


def golden_arguments(folder, jar=JAR, separator=os.pathsep):
    """Compiles the program into `folder`, and returns the arguments with which java runs it."""
    jars = [str(jar), *dependencies()]
    source = Path(__file__).with_name("Golden.java")
    run(program("javac"), "--release", "17", "-cp", os.pathsep.join(jars), "-d", folder, source)
    return ["-cp", separator.join([str(folder), *jars]), "Golden", ROOT / "tests/golden/keys"]
