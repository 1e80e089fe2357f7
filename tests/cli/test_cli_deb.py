"""The Debian package, unpacked into a scratch folder and never installed."""

import io
import json
import os
import tarfile

import pytest
import support

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    support.program("dpkg-shlibdeps")
    folder = tmp_path_factory.mktemp("dist")
    profile = support.STAGE.name.removeprefix("stage-")
    support.run(
        "make", "deb", f"PROFILE={profile}", f"DIST={folder}", cwd=support.ROOT, umask=0o077
    )
    (package,) = folder.glob("pqhybrid_*.deb")
    return package


def members(deb, part):
    archive = support.run("dpkg-deb", part, deb, text=False).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {member.name.removeprefix("./"): member for member in tar if member.name != "."}


def test_contents(deb):
    files = members(deb, "--fsys-tarfile")
    assert set(files) >= {
        "usr/bin/pqhybrid",
        "usr/include/pqhybrid.h",
        "usr/lib/libpqhybrid.a",
        "usr/lib/libpqhybrid.so",
        "usr/lib/libpqhybrid.so.1",
        "usr/lib/ossl-modules/pqhybrid.so",
        "usr/lib/pkgconfig/pqhybrid.pc",
        "usr/share/bash-completion/completions/pqhybrid",
        "usr/share/doc/pqhybrid/LICENSE-APACHE",
        "usr/share/doc/pqhybrid/LICENSE-MIT",
        "usr/share/doc/pqhybrid/THIRD-PARTY-NOTICES.md",
        "usr/share/man/man1/pqhybrid.1.gz",
    }
    for file in files.values():
        assert (file.uid, file.gid) == (0, 0)
        assert file.issym() or file.mode in (0o644, 0o755), file.name
    assert "libc6" in support.run("dpkg-deb", "--field", deb, "Depends").stdout


def test_it_can_change_no_openssl_configuration(deb):
    assert set(members(deb, "--ctrl-tarfile")) == {"control", "md5sums", "shlibs", "triggers"}
    triggers = support.run("dpkg-deb", "--info", deb, "triggers").stdout
    assert triggers == "activate-noawait ldconfig\n"
    for name in members(deb, "--fsys-tarfile"):
        assert name.split("/")[0] == "usr"
        assert not name.startswith("usr/lib/ssl")
        assert not name.endswith((".cnf", ".conf"))


def test_the_unpacked_files_work(deb, tmp_path):
    support.run("dpkg-deb", "--extract", deb, tmp_path)
    usr, config = tmp_path / "usr", tmp_path / "openssl.cnf"
    support.run(usr / "bin/pqhybrid", "tls", "config", "-o", config)
    assert str(usr / "lib/ossl-modules/pqhybrid.so") in config.read_text()
    done = support.run(usr / "bin/pqhybrid", "tls", "check", "--json", env={"OPENSSL_CONF": config})
    assert json.loads(done.stdout)["group"] == "X25519MLKEM768"

    assert "prefix=/usr\n" in (usr / "lib/pkgconfig/pqhybrid.pc").read_text()
    source = "#include <pqhybrid.h>\nint main(void) { return pqh_alg_count() == 0; }"
    program = tmp_path / "program"
    flags = [f"-I{usr}/include", f"-L{usr}/lib", "-lpqhybrid", "-o", program]
    support.run(os.environ.get("CC", "cc"), "-x", "c", "-", *flags, input=source)
    support.run(program, env={"LD_LIBRARY_PATH": usr / "lib"})
