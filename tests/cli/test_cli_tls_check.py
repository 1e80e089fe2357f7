"""tls config and tls check."""

import re
import shutil
from pathlib import Path

import pytest
import support
from cli.subject import needs_provider, not_emulated

pytestmark = needs_provider

MODULE = support.STAGE / "lib/ossl-modules/pqhybrid.so"
GROUPS = r"^Groups = .*"
BOTH_GROUPS = r"^Groups = .*\n(#.*\n)*1\.Groups = .*"
TLS_SECTION = r"^\[system_default_sect\]"

# The code, words of the message, and the edit to a working configuration that causes it.
MISTAKES = [
    ("module-path", "module path is wrong", r"pqhybrid\.so", "pqhybrid.so.1"),
    ("no-groups-line", "no Groups line", GROUPS, "MinProtocol = TLSv1.2"),
    ("group-syntax", "`?` syntax", GROUPS, "Groups = ?X25519MLKEM768:X25519"),
    ("classical-first", "X25519 is listed first", GROUPS, "Groups = X25519:X25519MLKEM768:P-256"),
    ("tls13-off", "TLS 1.3 is turned off", TLS_SECTION, r"\g<0>\nMaxProtocol = TLSv1.2"),
    ("tls13-off", "-TLSv1.3", TLS_SECTION, r"\g<0>\nProtocol = ALL, -TLSv1.3"),
    ("module-path", "full path", r"^module = .*", "module = ossl/pqhybrid.so"),
    ("module-not-loaded", "could not load", r"^module = .*", "module = /etc/passwd"),
    ("no-provider", "does not load", r"^pqhybrid = .*", ""),
    ("not-activated", "activate = 1", r"(^module = .*)\nactivate = 1", r"\1"),
    ("no-groups-line", "not in the section", r"^ssl_conf = .*", ""),
    ("unknown-group", "`P256`", GROUPS, "Groups = X25519MLKEM768:P256"),
    ("configuration-syntax", "variable has no value", GROUPS, "Groups = $undefined"),
    ("no-hybrid-group", "no post-quantum group", GROUPS, "Groups = X25519:P-256"),
]


@pytest.fixture
def old_openssl():
    if not support.run("openssl", "version").stdout.startswith("OpenSSL 3.0."):
        support.missing("OpenSSL 3.0 as the system's")


def check(pq, config, *options, status):
    Path("openssl.cnf").write_text(config)
    return pq.json("tls check", *options, status=status, env={"OPENSSL_CONF": "openssl.cnf"})


def with_groups(pq, groups):
    config = pq.tls_config()
    return re.sub(BOTH_GROUPS, f"Groups = {groups}", config, flags=re.MULTILINE)


def openssl_posing_as(version):
    """The system's command under another version, in a folder of its own."""
    program = Path(version, "openssl").absolute()
    program.parent.mkdir()
    program.write_text(f"""#!/bin/sh
        [ "$1" = version ] || exec {support.program("openssl")} "$@"
        printf 'OpenSSL {version} 1 Jan 2024\\nOPENSSLDIR: "/absent"\\n'""")
    program.chmod(0o755)
    return program


def codes(result):
    return [cause["code"] for cause in result["causes"]]


@pytest.mark.parametrize("version", ["system", "3.3", "3.5", "4.0"])
def test_the_printed_configuration_works(pq, version):
    program = "openssl" if version == "system" else support.peer_openssl(version) / "bin/openssl"
    relaxed, strict = (pq.tls_config(flag) for flag in ["", "--require-pq"])
    result = check(pq, relaxed, "--openssl", program, status=0)
    assert (result["version"], result["group"]) == ("TLSv1.3", "X25519MLKEM768")
    result = check(pq, relaxed, "--openssl", program, "--require-pq", status=1)
    assert codes(result) == ["classical-fallback"]
    check(pq, strict, "--openssl", program, "--require-pq", status=0)


@pytest.mark.parametrize(("code", "words", "pattern", "edit"), MISTAKES)
def test_each_mistake_has_its_own_message(pq, old_openssl, code, words, pattern, edit):
    config = re.sub(pattern, edit, pq.tls_config(), flags=re.MULTILINE)
    result = check(pq, config, status=1)
    assert result["post_quantum"] is False
    assert codes(result) == [code]
    printed = pq("tls check", status=1, env={"OPENSSL_CONF": "openssl.cnf"}).stdout.decode()
    assert words in printed
    assert "group: X25519\n" in printed


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("no-groups-line", ""),
        ("classical-first", "Groups = X448:X25519MLKEM768"),
        ("handshake-failed", "Groups = X25519MLKEM768\nSignatureAlgorithms = ed448"),
    ],
)
def test_mistakes_that_do_not_end_in_x25519(pq, old_openssl, code, line):
    config = re.sub(BOTH_GROUPS, line, pq.tls_config(), flags=re.MULTILINE)
    result = check(pq, config, status=1)
    assert (result["post_quantum"], codes(result)) == (False, [code])


def test_require_pq_still_goes_classical_without_the_module(pq, old_openssl):
    config = pq.tls_config("--require-pq").replace("pqhybrid.so", "gone.so")
    result = check(pq, config, status=1)
    assert (result["group"], codes(result)) == ("X25519", ["module-path"])


@pytest.mark.parametrize("version", ["3.3", "3.5", "4.0"])
def test_mistakes_on_newer_versions(pq, version):
    options = ["--openssl", support.peer_openssl(version) / "bin/openssl"]
    working = with_groups(pq, "X25519MLKEM768:X25519")
    for code, _, pattern, edit in MISTAKES[3:5]:
        config = re.sub(pattern, edit, working, flags=re.MULTILINE)
        assert codes(check(pq, config, *options, status=1)) == [code]
    check(pq, working.replace("Groups = ", "Groups = ?"), *options, status=0)


def test_a_hybrid_without_a_key_share(pq):
    options = ["--openssl", support.peer_openssl("3.5") / "bin/openssl"]
    config = with_groups(pq, "X25519MLKEM768:*X25519")
    assert codes(check(pq, config, *options, status=1)) == ["no-key-share"]
    check(pq, config.replace("Groups = ", "Groups = *"), *options, status=0)


def test_a_plain_list_on_3_5_passes_with_a_warning(pq):
    line = f"tls check --openssl {support.peer_openssl('3.5')}/bin/openssl"
    printed = [pq.tls_config(flag) for flag in ["", "--require-pq"]]
    for config in [*printed, with_groups(pq, "X25519MLKEM768:X25519")]:
        Path("openssl.cnf").write_text(config)
        said = pq(line, env={"OPENSSL_CONF": "openssl.cnf"}).stderr
        assert (b"ranks all its groups alike" in said) == (config not in printed)


@not_emulated("it replaces PATH, on which the emulator is found")
@pytest.mark.parametrize(
    ("version", "harmed"),
    [("3.0.2", True), ("3.0.12", True), ("3.0.13", False), ("3.1.4", True), ("3.2.0", True)],
)
def test_a_release_that_the_second_line_would_harm_does_not_get_it(
    pq, old_openssl, version, harmed
):
    program = openssl_posing_as(version)
    tailored = pq.tls_config(env={"PATH": program.parent})
    assert ("1.Groups" in tailored) != harmed
    check(pq, tailored, "--openssl", program, status=0)

    general = pq.tls_config(env={"PATH": "/absent"})
    result = check(pq, general, "--openssl", program, status=int(harmed))
    assert codes(result) == ["rejected-line"] * harmed


@pytest.mark.parametrize("value", ["0", "no", "off", "maybe"])
def test_a_provider_that_is_turned_off(pq, value):
    config = re.sub(r"(module = .*\nactivate = )1", rf"\g<1>{value}", pq.tls_config())
    result = check(pq, config, "--openssl", support.peer_openssl("3.3") / "bin/openssl", status=1)
    assert codes(result) == ["not-activated"]
    assert f"`activate = {value}` (openssl.cnf, line" in result["causes"][0]["message"]


@pytest.mark.parametrize("code", ["module-path", "no-provider", "configuration-syntax"])
def test_the_second_line_is_not_blamed_on_3_3(pq, code):
    _, _, pattern, edit = next(mistake for mistake in MISTAKES if mistake[0] == code)
    config = re.sub(pattern, edit, pq.tls_config(), flags=re.MULTILINE)
    result = check(pq, config, "--openssl", support.peer_openssl("3.3") / "bin/openssl", status=1)
    assert codes(result) == [code]


def test_check_needs_no_temporary_folder_and_no_dev_null(pq, old_openssl):
    without_dev_null = [support.program("strace"), "-f", "-o", "trace", "-P", "/dev/null"]
    without_dev_null += ["-e", "inject=openat:error=ENOENT"]
    assert support.run(*without_dev_null, "cat", "/dev/null", check=False).returncode == 1
    env = {"OPENSSL_CONF": "openssl.cnf", "TMPDIR": "/absent"}
    for groups, said in [("X25519MLKEM768", "post quantum: yes"), ("$gone", "cannot parse")]:
        Path("openssl.cnf").write_text(with_groups(pq, groups))
        done = support.run(*without_dev_null, *pq.argv("tls check"), env=env, check=False)
        assert said in done.stdout


def test_two_mistakes_through_includes_variables_and_crlf(pq, old_openssl):
    config = pq.tls_config().replace(str(MODULE), "${folder}/pqhybrid.so # here")
    config = re.sub(GROUPS, f".include {Path.cwd()}/more", config, flags=re.MULTILINE)
    Path("more").mkdir()
    Path("more/groups.cnf").write_text("\n1.curves = X25519:\\\n?X25519MLKEM768\n")
    result = check(pq, f"\ufefffolder = /absent\n{config}".replace("\n", "\r\n"), status=1)
    assert codes(result) == ["module-path", "group-syntax"]
    assert "/absent/pqhybrid.so`" in result["causes"][0]["message"]
    assert "groups.cnf, line 2" in result["causes"][1]["message"]


def test_an_absent_configuration_or_command(pq, old_openssl):
    result = pq.json("tls check", status=1, env={"OPENSSL_CONF": "absent.cnf"})
    assert codes(result) == ["no-configuration"]
    assert "cannot run" in pq.fails(2, "tls check --openssl ./absent")


def test_a_command_that_hangs_is_stopped(pq):
    Path("slow").write_text("#!/bin/sh\nexec sleep 60\n")
    Path("slow").chmod(0o755)
    assert "timed out" in pq.fails(2, "tls check --openssl ./slow --timeout 0.2")


def test_a_command_that_prints_much_or_leaves_a_child_behind(pq):
    for script, said in [("head -c 9999999 /dev/zero", "not OpenSSL"), ("sleep 9 &", "timed out")]:
        Path("odd").write_text(f"#!/bin/sh\n{script}\n")
        Path("odd").chmod(0o755)
        timeout = 60 if said == "not OpenSSL" else 0.2
        assert said in pq.fails(2, f"tls check --openssl ./odd --timeout {timeout}")


def test_a_module_that_exists_only_later(pq):
    later = Path("image/pqhybrid.so").absolute()
    assert "add --allow-missing-module" in pq.fails(2, "tls config --module", later)
    line = "tls config --allow-missing-module"
    config = pq(line, "--module", later).stdout.decode()
    later.parent.mkdir()
    shutil.copy(MODULE, later)
    check(pq, config, status=0)

    assert "--module" in pq.fails(2, line)
    assert "full path" in pq.fails(2, line, "--module", "relative.so")
    assert "is a folder" in pq.fails(2, line, "--module", later.parent)


def test_the_groups_are_those_that_the_registry_recommends(pq):
    line = re.search(GROUPS, pq.tls_config("--require-pq"), re.MULTILINE)[0]
    assert line == "Groups = X25519MLKEM768:SecP256r1MLKEM768:SecP384r1MLKEM1024"


def test_any_module_path_stays_a_path(pq):
    odd = Path("a $HOME #1 \"b\" 'c' \\n é") / "pqhybrid.so"
    odd.parent.mkdir()
    shutil.copy(MODULE, odd)
    check(pq, pq("tls config --module", odd).stdout.decode(), status=0)
    Path("two\nlines.so").touch()
    assert "cannot hold" in pq.fails(2, "tls config --module", "two\nlines.so")
    assert "no provider module" in pq.fails(2, "tls config --module absent.so")


@pytest.mark.parametrize("version", [None, "4.0"])
def test_the_configuration_can_issue_certificates(pq, openssl, monkeypatch, version):
    pq.tls_config("-o openssl.cnf")
    monkeypatch.setenv("OPENSSL_CONF", "openssl.cnf")
    openssl("req -x509 -newkey ed25519 -noenc -subj /CN=ca -keyout ca.key -out ca.pem", version)
    openssl("req -newkey ed25519 -noenc -subj /CN=leaf -keyout leaf.key -out leaf.csr", version)
    openssl("x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -out leaf.pem", version)
    assert "OK" in openssl("verify -CAfile ca.pem leaf.pem", version).stdout
