"""The native libraries in the release's jar."""

import zipfile

from support import run

from tools.dist.layout import DIST, NOTICES, VERSION

JAR = DIST / f"pqhybrid-{VERSION}.jar"
LIBRARIES = {
    "x86_64-unknown-linux-gnu": "linux-x86-64/libpqhybrid_jvm.so",
    "aarch64-unknown-linux-gnu": "linux-aarch64/libpqhybrid_jvm.so",
    "x86_64-unknown-linux-musl": "linux-x86-64/libpqhybrid_jvm_musl.so",
    "aarch64-unknown-linux-musl": "linux-aarch64/libpqhybrid_jvm_musl.so",
    "x86_64-pc-windows-gnu": "win32-x86-64/pqhybrid_jvm.dll",
    "aarch64-apple-darwin": "darwin-aarch64/libpqhybrid_jvm.dylib",
}


def test_it_holds_each_targets_library_and_the_notices(released):
    with zipfile.ZipFile(JAR) as jar:
        native = {name for name in jar.namelist() if name.endswith((".so", ".dll", ".dylib"))}
        assert native == {LIBRARIES[target.triple] for target in released}
        for notice in NOTICES:
            assert jar.read(f"META-INF/{notice.name}") == notice.read_bytes()


def test_each_linux_library_is_stripped_and_suits_its_name(released, tmp_path):
    machines = {"x86_64": "X86-64", "aarch64": "AArch64"}
    with zipfile.ZipFile(JAR) as jar:
        for target in (target for target in released if target.system == "linux"):
            library = jar.extract(LIBRARIES[target.triple], tmp_path)
            report = run("readelf", "--file-header", "--sections", "--dynamic", library).stdout
            assert machines[target.arch] in report and ".symtab" not in report
            assert ("[libc.so.6]" in report) == (target.libc == "glibc")
