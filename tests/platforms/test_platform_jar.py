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
    void *library = dlopen(words[count - 2], BINDING);
    if (library && dlsym(library, words[count - 1])) return 0;
    puts(dlerror());
    return 1;
}
"""


def load_under_musl(release, folder):
    def load(jar, name, symbol, binding):
        run(
            *release.runner.cc,
            f"-DBINDING={binding}",
            "-o",
            folder / "load",
            "-xc",
            "-",
            input=LOADER,
        )
        with zipfile.ZipFile(jar) as archive:
            release.run(folder / "load", archive.extract(name, folder), symbol)

    ours = LIBRARIES[release.target.triple]
    load(JAR, ours, "ffi_pqhybrid_jvm_uniffi_contract_version", "RTLD_NOW")
    # JNA's own library is glibc's. musl lacks a function that it needs for callbacks, which we do
    # not use, so it loads only as Java loads it: lazily.
    (jna,) = (jar for jar in dependencies() if "/jna-" in jar)
    load(jna, f"com/sun/jna/{ours.partition('/')[0]}/libjnidispatch.so", "JNI_OnLoad", "RTLD_LAZY")


def test_the_jar(release, tmp_path):
    if release.target.libc == "musl":
        load_under_musl(release, tmp_path)
        return
    arguments = golden_arguments(tmp_path, separator=";" if release.is_windows else ":")
    assert release.run(*JAVA[release.target.triple], "-Xint", *arguments).stdout == EXPECTED
