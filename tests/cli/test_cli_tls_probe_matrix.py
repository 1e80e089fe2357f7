"""The probe agrees with `openssl s_client`, over certificates, versions, suites and groups."""

import itertools
import re

import pytest
import support
from cli.probe_servers import (
    HANDSHAKE_FAILURE,
    HYBRIDS,
    Hello,
    alert,
    make_certificate,
    mock,
    openssl_program,
    s_server,
)

KEYS = {
    "rsa": "rsa:2048",
    "pss": "rsa-pss -pkeyopt rsa_keygen_bits:2048",
    "p256": "ec -pkeyopt group:P-256",
    "p521": "ec -pkeyopt group:P-521",
    "k256": "ec -pkeyopt group:secp256k1",
    "brainpool": "ec -pkeyopt group:brainpoolP256r1",
    "brainpool512": "ec -pkeyopt group:brainpoolP512r1",
    "ed25519": "ed25519",
    "ed448": "ed448",
    "mldsa44": "ML-DSA-44",
    "mldsa87": "ML-DSA-87",
    "dsa": "dsa:{folder}/dsa.parameters",
}
PURE = ["MLKEM512", "MLKEM768", "MLKEM1024"]
CLASSICAL = (
    "X25519:X448:P-256:P-384:P-521:ffdhe2048:ffdhe3072:ffdhe4096:ffdhe6144:ffdhe8192:"
    "brainpoolP256r1tls13:brainpoolP384r1tls13:brainpoolP512r1tls13"
)
OLDER_CURVES = "brainpoolP256r1:brainpoolP512r1:secp256k1"
EVERY_SUITE = (
    "-cipher ALL:COMPLEMENTOFALL:@SECLEVEL=0 -ciphersuites TLS_AES_128_GCM_SHA256:"
    "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_CCM_SHA256:"
    "TLS_AES_128_CCM_8_SHA256:TLS_SHA256_SHA256"
)
OLDER = {"TLSv1.2": "-tls1_2", "TLSv1.1": "-tls1_1", "TLSv1.0": "-tls1"}
HYBRID = "-groups X25519MLKEM768"
WEAK = "-cipher ALL:@SECLEVEL=0"

SIGNERS = [name for name in KEYS if name not in ("k256", "dsa")]
CASES = [
    *(f"-cert {name}" for name in SIGNERS),
    *(f"-cert {name} {HYBRID} -tls1_3" for name in SIGNERS),
    # TLS 1.2 is on, and only a second certificate can serve it.
    f"-cert mldsa44 {HYBRID}",
    *(f"-cert mldsa44 -dcert {name} {HYBRID}" for name in ["rsa", "pss", "ed448"]),
    f"-cert mldsa44 -dcert dsa {HYBRID} -cipher aDSS:@SECLEVEL=0",
    f"-cert mldsa44 -dcert brainpool {HYBRID}:brainpoolP256r1",
    f"-cert mldsa44 -dcert k256 {HYBRID}:secp256k1",
    f"-cert ed25519 -dcert pss {HYBRID}",
    # Versions.
    *(f"-cert rsa {WEAK} {version}" for version in OLDER.values()),
    f"-cert rsa {HYBRID} {WEAK} -no_tls1_2",
    f"-cert rsa {HYBRID} {WEAK} -no_tls1_2 -no_tls1_1",
    f"-cert mldsa44 -dcert rsa {HYBRID} -cipher aRSA:@SECLEVEL=0 -sigalgs mldsa44",
    # It would choose DHE-RSA and fail to sign, yet it serves a client that asks for no signature.
    f"-cert mldsa44 -dcert rsa {HYBRID} {WEAK} -sigalgs mldsa44:ed25519 -min_protocol TLSv1.2",
    # Suites.
    *(
        f"-cert rsa {HYBRID} -tls1_3 {WEAK} -ciphersuites TLS_{suite}_SHA256"
        for suite in ["AES_128_CCM", "AES_128_CCM_8", "CHACHA20_POLY1305", "SHA256"]
    ),
    f"-cert rsa {HYBRID}:X25519 -tls1_3 -ciphersuites TLS_AES_128_CCM_SHA256",
    *(
        f"-cert rsa {HYBRID} -cipher {suite}:@SECLEVEL=0"
        for suite in [
            "kRSA",
            "AES128-SHA",
            "AES128-CCM",
            "AES256-CCM8",
            "CAMELLIA256-SHA",
            "ARIA128-GCM-SHA256",
            "DHE-RSA-AES128-GCM-SHA256",
            "DHE-RSA-CHACHA20-POLY1305",
            "ADH-AES128-SHA",
            "NULL-SHA256",
            "ECDHE-RSA-AES128-SHA",
        ]
    ),
    f"-cert p256 {HYBRID}:P-256 -cipher ECDHE-ECDSA-AES128-CCM",
    # Groups.
    *(
        f"-cert p256 -tls1_3 -groups {groups}"
        for groups in [
            "X25519",
            "P-521",
            "MLKEM1024",
            "SecP384r1MLKEM1024:MLKEM512:X25519",
            "X25519MLKEM768:X25519",
            "X25519MLKEM768/X25519",
            "X25519/X25519MLKEM768",
            "SecP256r1MLKEM768/P-256",
            "X25519MLKEM768:X448",
            "X25519MLKEM768:ffdhe3072",
            "X25519MLKEM768:brainpoolP256r1tls13",
        ]
    ),
]


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    support.run(openssl_program("3.5"), "dsaparam", "-out", folder / "dsa.parameters", "1024")
    for name, key in KEYS.items():
        make_certificate(folder, name, key.format(folder=folder), "3.5").rename(folder / name)
    return folder


def s_client(address, options):
    """The group of a completed handshake, "classical" for any such, or None."""
    line = f"s_client -brief -connect {address} {EVERY_SUITE} {options}"
    done = support.run(openssl_program("3.5"), *line.split(), input="", check=False, timeout=60)
    if "CONNECTION ESTABLISHED" not in done.stderr:
        return None
    group = re.search(r"(?:group|Temp Key): (\w*ML-?KEM[-\d]+)", done.stderr)
    return group[1].replace("-", "") if group else "classical"


def kind(group):
    return group if group in [None, *HYBRIDS, *PURE] else "classical"


def compare(pq, address):
    taken = [group for group in HYBRIDS + PURE if s_client(address, f"-tls1_3 -groups {group}")]
    tls13 = ["TLSv1.3"] if s_client(address, f"-tls1_3 -groups {CLASSICAL}") else []
    older = (
        name
        for name, flag in OLDER.items()
        if s_client(address, f"{flag} -groups {CLASSICAL}:{OLDER_CURVES}")
        or s_client(address, f"{flag} -cipher aNULL:@SECLEVEL=0")
    )
    classical = tls13 + list(itertools.islice(older, 1))

    status = 0 if taken and not classical else 1
    found = pq.json("tls probe --require-pq --timeout 120", address, status=status)
    if not taken and not classical:
        assert "completed no TLS handshake" in found["error"]
        return
    post_quantum = ":".join(HYBRIDS + PURE)
    expected = {
        "version": "TLSv1.3" if taken else classical[0],
        "post_quantum": bool(taken),
        "hybrid_groups": [group for group in taken if group in HYBRIDS],
        "pure_groups": [group for group in taken if group in PURE],
        "classical": bool(classical),
        "classical_version": classical[0] if classical else None,
        "tls12": "TLSv1.2" in classical,
        "verdict": "fail" if status else "pass",
        "unanswered": [],
    }
    assert {name: found[name] for name in expected} == expected
    for field, groups in [
        ("preferred_group", f"*{post_quantum}:*{CLASSICAL}"),
        ("x25519_share_group", f"X25519:{post_quantum}"),
    ]:
        assert kind(found[field]) == s_client(address, f"-tls1_3 -groups {groups}"), field
    assert bool(found["classical_group"]) == bool(tls13)
    if tls13:
        assert s_client(address, f"-tls1_3 -groups {found['classical_group']}")


@pytest.mark.parametrize("options", CASES)
def test_one_thing_at_a_time(pq, certificates, options):
    with s_server(options, "3.5", cwd=certificates) as address:
        compare(pq, address)


@pytest.mark.parametrize("name", ["rsa", "pss", "ed448"])
@pytest.mark.parametrize("version", [None, "3.3", "4.0"])
def test_other_releases_under_our_configuration(pq, certificates, tmp_path, version, name):
    pq.tls_config("-o openssl.cnf" + (" --require-pq" if name == "pss" else ""))
    config = tmp_path / "openssl.cnf"
    with s_server(f"-cert {name}", version, config=config, cwd=certificates) as address:
        compare(pq, address)


def test_a_first_choice_that_the_server_cannot_sign_for(pq, certificates):
    options = f"-cert dsa -dcert rsa {HYBRID} -sigalgs DSA+SHA256 -cipher DHE:!aNULL:@SECLEVEL=0"
    with s_server(f"{options} -min_protocol TLSv1.2", "3.5", cwd=certificates) as address:
        assert not s_client(address, "-tls1_2 -cipher aRSA:aDSS:@SECLEVEL=0")
        assert s_client(address, "-tls1_2 -cipher aDSS:@SECLEVEL=0")
        assert pq.json("tls probe --timeout 120", address, status=1)["tls12"] is True


@pytest.mark.parametrize("version", [None, "3.5", "4.0"])
def test_every_suite_of_openssl_is_offered(pq, version):
    def suites(names):
        line = f"ciphers -V -ciphersuites= {names}:@SECLEVEL=0"
        listing = support.run(openssl_program(version), *line.split()).stdout
        return {int(high + low, 16) for high, low in re.findall(r"0x(..),0x(..)", listing)}

    offers = []

    def serve(client):
        offers.append(set(Hello(client).suites))
        client.sendall(alert(HANDSHAKE_FAILURE))

    with mock(serve) as address:
        pq("tls probe --timeout 120", address, status=1)
    known = suites("ALL:COMPLEMENTOFALL")
    assert len(known) > 100 and known <= set().union(*offers)
    for family in ["kRSA", "aECDSA", "aRSA+kDHE:aRSA+kECDHE", "aDSS", "aNULL"]:
        assert suites(f"{family}:!PSK:!SRP") in [offer & known for offer in offers], family


def every_pair():
    """Each value of one setting meets each value of every other."""
    names = [*SIGNERS, "mldsa44 -dcert pss", "mldsa44 -dcert p256"]
    suites = [WEAK, "-cipher AESCCM:@SECLEVEL=0 -ciphersuites TLS_AES_128_CCM_SHA256"]
    groups = ["X25519MLKEM768", "SecP256r1MLKEM768/P-256", "X25519"]
    for first, name in enumerate(names):
        for turn, versions in enumerate(["", "-tls1_3", "-no_tls1_3", "-no_tls1_2"], first):
            yield f"-cert {name} {versions} {suites[turn % 2]} -groups {groups[turn % 3]}"


@pytest.mark.slow
@pytest.mark.parametrize("options", list(every_pair()))
def test_two_things_at_a_time(pq, certificates, options):
    with s_server(options, "3.5", cwd=certificates) as address:
        compare(pq, address)
