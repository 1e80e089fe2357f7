"""tls config, tls check and tls budget."""

import re
import shutil
from pathlib import Path

import pytest
import support

MODULE = support.STAGE / "lib/ossl-modules/pqhybrid.so"
GROUPS = r"^Groups = .*"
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


def codes(result):
    return [cause["code"] for cause in result["causes"]]


@pytest.mark.parametrize("version", ["system", "3.3", "3.5", "4.0"])
def test_the_printed_configuration_works(pq, version):
    program = "openssl" if version == "system" else support.peer_openssl(version) / "bin/openssl"
    relaxed, strict = (pq(f"tls config {flag}").stdout.decode() for flag in ["", "--require-pq"])
    result = check(pq, relaxed, "--openssl", program, status=0)
    assert (result["version"], result["group"]) == ("TLSv1.3", "X25519MLKEM768")
    result = check(pq, relaxed, "--openssl", program, "--require-pq", status=1)
    assert codes(result) == ["classical-fallback"]
    check(pq, strict, "--openssl", program, "--require-pq", status=0)


@pytest.mark.parametrize(("code", "words", "pattern", "edit"), MISTAKES)
def test_each_mistake_has_its_own_message(pq, old_openssl, code, words, pattern, edit):
    config = re.sub(pattern, edit, pq("tls config").stdout.decode(), flags=re.MULTILINE)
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
    config = re.sub(GROUPS, line, pq("tls config").stdout.decode(), flags=re.MULTILINE)
    result = check(pq, config, status=1)
    assert (result["post_quantum"], codes(result)) == (False, [code])


def test_require_pq_still_goes_classical_without_the_module(pq, old_openssl):
    config = pq("tls config --require-pq").stdout.decode().replace("pqhybrid.so", "gone.so")
    result = check(pq, config, status=1)
    assert (result["group"], codes(result)) == ("X25519", ["module-path"])


@pytest.mark.parametrize("version", ["3.3", "3.5", "4.0"])
def test_mistakes_on_newer_versions(pq, version):
    options = ["--openssl", support.peer_openssl(version) / "bin/openssl"]
    working = pq("tls config").stdout.decode()
    for code, _, pattern, edit in MISTAKES[3:5]:
        config = re.sub(pattern, edit, working, flags=re.MULTILINE)
        assert codes(check(pq, config, *options, status=1)) == [code]
    check(pq, working.replace("Groups = ", "Groups = ?"), *options, status=0)


def test_a_hybrid_without_a_key_share(pq):
    options = ["--openssl", support.peer_openssl("3.5") / "bin/openssl"]
    working = pq("tls config").stdout.decode()
    config = re.sub(GROUPS, "Groups = X25519MLKEM768:*X25519", working, flags=re.MULTILINE)
    assert codes(check(pq, config, *options, status=1)) == ["no-key-share"]
    check(pq, config.replace("Groups = ", "Groups = *"), *options, status=0)


def test_two_mistakes_through_includes_variables_and_crlf(pq, old_openssl):
    config = pq("tls config").stdout.decode().replace(str(MODULE), "${folder}/pqhybrid.so # here")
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
    pq("tls config -o openssl.cnf")
    monkeypatch.setenv("OPENSSL_CONF", "openssl.cnf")
    openssl("req -x509 -newkey ed25519 -noenc -subj /CN=ca -keyout ca.key -out ca.pem", version)
    openssl("req -newkey ed25519 -noenc -subj /CN=leaf -keyout leaf.key -out leaf.csr", version)
    openssl("x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -out leaf.pem", version)
    assert "OK" in openssl("verify -CAfile ca.pem leaf.pem", version).stdout


def test_budget_counts_six_signatures_and_two_keys(pq):
    # Sizes from FIPS 204 and RFC 8032.
    assert pq.json("tls budget ML-DSA-44", status=1)["total"] == 6 * 2420 + 2 * 1312
    line = "tls budget Ed25519 --handshake ML-DSA-44 --leaf rsa-2048 --intermediate ML-DSA-65"
    total = (2420 + 1312) + (256 + 270) + 3309 + 2 * 64
    assert pq.json(line, "--ocsp", "none", "--limit", total)["total"] == total
    assert b"1 over" in pq(line, "--ocsp", "none", "--limit", total - 1, status=1).stdout
    assert "--sct: X-Wing is not a signature" in pq.fails(2, "tls budget --sct X-Wing")
