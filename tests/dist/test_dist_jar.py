"""The native libraries in the release's jar."""

import zipfile

from jvm.released_jar import EXPECTED, JAR, LIBRARIES, golden_arguments
from support import run

from tools.dist.layout import NOTICES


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


def test_without_glibcs_function_it_asks_for_musls_library(host, tmp_path):
    """In a copy that looks for a function that nobody has, with this machine's library alone."""
    ours = LIBRARIES[host.triple]
    with zipfile.ZipFile(JAR) as jar, zipfile.ZipFile(tmp_path / "copy.jar", "w") as copy:
        copy.writestr(ours.replace(".so", "_musl.so"), jar.read(ours))
        for name in (name for name in jar.namelist() if name.endswith(".class")):
            copy.writestr(name, jar.read(name).replace(b"gnu_get_libc", b"not_get_libc"))
    assert run("java", *golden_arguments(tmp_path, tmp_path / "copy.jar")).stdout == EXPECTED
