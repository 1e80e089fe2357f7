"""The release's jar, in each platform's Java. For musl there is none to be had."""

import zipfile

from jvm.released_jar import EXPECTED, JAR, LIBRARIES, dependencies, golden_arguments
from platforms.runners import TOOLS
from support import run

ARM = TOOLS / "java-arm64"
ARM_LIBRARIES = f"{ARM}/usr/lib/aarch64-linux-gnu:{ARM}/lib/aarch64-linux-gnu"
JAVA = {
    "x86_64-unknown-linux-gnu": ["java"],
    "aarch64-unknown-linux-gnu": [
        *("-E", f"LD_LIBRARY_PATH={ARM_LIBRARIES}"),
        ARM / "usr/lib/jvm/java-17-openjdk-arm64/bin/java",
    ],
    "x86_64-pc-windows-gnu": [TOOLS / "java-windows/Library/lib/jvm/bin/java.exe"],
}
LOADER = """
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
    void *library = dlopen(words[count - 2], RTLD_NOW);
    if (library && dlsym(library, words[count - 1])) return 0;
    puts(dlerror());
    return 1;
}
"""


def load_under_musl(release, folder):
    """Our library, and JNA's own, which it has in the same form for glibc and musl."""
    ours = LIBRARIES[release.target.triple]
    jnas = f"com/sun/jna/{ours.partition('/')[0]}/libjnidispatch.so"
    (jna,) = (jar for jar in dependencies() if "/jna-" in jar)
    run(*release.runner.cc, "-o", folder / "load", "-xc", "-", input=LOADER)
    for jar, name, symbol in [
        (JAR, ours, "ffi_pqhybrid_uniffi_contract_version"),
        (jna, jnas, "JNI_OnLoad"),
    ]:
        with zipfile.ZipFile(jar) as archive:
            release.run(folder / "load", archive.extract(name, folder), symbol)


def test_the_jar(release, tmp_path):
    if release.target.libc == "musl":
        load_under_musl(release, tmp_path)
        return
    arguments = golden_arguments(tmp_path, separator=";" if release.is_windows else ":")
    assert release.run(*JAVA[release.target.triple], "-Xint", *arguments).stdout == EXPECTED
