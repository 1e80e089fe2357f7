"""PKCS#12 files from OpenSSL and from Java's keytool."""

from pathlib import Path

import pytest
from cryptography import x509

EXPORT = "pkcs12 -export -inkey key.pem -in cert.pem -out key.p12"
STORE = "-keystore store.p12 -storepass:env P"
# Java's own PBE takes only ASCII.
JAVA = {"P": "changeit"}


@pytest.fixture
def expected(pq, openssl):
    fingerprint = openssl.generate("ECDSA-P256-SHA256")
    openssl.certify()
    return fingerprint


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-legacy",
        "-keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha1",
        "-keypbe NONE -certpbe NONE -macalg sha512",
        "-nomaciter -noiter -macalg sha384",
        "-nomac",
        "-nocerts",
    ],
)
def test_what_openssl_exports(pq, openssl, expected, options):
    openssl(f"{EXPORT} {options} -passout env:P")
    assert pq.fingerprint("key.p12 --password-env P") == expected
    assert pq.inspect("key.p12") == {"type": "private key", "encrypted": True}
    assert "wrong" in pq.refusal("pubkey key.p12 --password-env W", 1, env={"W": "secret"})

    openssl(f"{EXPORT} {options} -passout env:EMPTY")
    assert pq.fingerprint("key.p12") == pq.fingerprint("key.p12 --password-env EMPTY") == expected


def test_pbmac1_and_ml_dsa(pq, new_openssl):
    new_openssl.generate("ML-DSA-65")
    new_openssl.certify()
    new_openssl(f"{EXPORT} -pbmac1_pbkdf2 -passout env:P")
    assert pq.fingerprint("key.p12 --password-env P") == pq.fingerprint("cert.pem")
    assert "wrong" in pq.refusal("pubkey key.p12 --password-env W", 1, env={"W": "secret"})


def open_lengths(der):
    """The same value as Windows, NSS and Bouncy Castle may write it, with strings in pieces."""
    ber = b""
    while der:
        tag, length, start = der[0], der[1], 2
        if length > 0x80:
            start += length - 0x80
            length = int.from_bytes(der[2:start])
        whole, der = der[: start + length], der[start + length :]
        body = whole[start:]
        if tag & 0x20 and length > 100:
            ber += bytes([tag, 0x80]) + open_lengths(body) + b"\0\0"
        elif tag == 4 and length > 100:
            pieces = (body[at : at + 100] for at in range(0, length, 100))
            ber += b"\x24\x80" + b"".join(bytes([4, len(p)]) + p for p in pieces) + b"\0\0"
        else:
            ber += whole
    return ber


def test_ber_is_read(pq, openssl, expected):
    openssl(f"{EXPORT} -passout env:P")
    Path("ber.p12").write_bytes(open_lengths(Path("key.p12").read_bytes()))
    openssl("pkcs12 -in ber.p12 -passin env:P -noout")
    assert pq.fingerprint("ber.p12 --password-env P") == expected


def test_damage_and_a_missing_key_are_named(pq, openssl, expected):
    openssl(f"{EXPORT} -passout env:P")
    file = Path("key.p12").read_bytes()
    unlock = "pubkey --password-env P"
    assert "PKCS#12 file is damaged or cut short" in pq.refusal(unlock, input=file[:-1])
    changed = file[:300] + bytes([file[300] ^ 1]) + file[301:]
    assert "wrong, or the encrypted data is damaged" in pq.refusal(unlock, 1, input=changed)
    nested = b"\x30\x80\x02\x01\x03" + b"\x30\x80" * 100_000
    assert "PKCS#12 file is damaged" in pq.refusal(unlock, input=nested)
    openssl("pkcs12 -export -nokeys -in cert.pem -passout env:P -out roots.p12")
    assert "no private key" in pq.refusal(f"{unlock} roots.p12")


def test_the_file_is_not_replaced_by_its_key(pq, openssl, expected):
    openssl(f"{EXPORT} -passout env:EMPTY")
    assert "PKCS#12" in pq.refusal("convert key.p12 -o key.p12 --force")
    assert pq("convert key.p12") == pq("convert key.pem")


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("RSA-PKCS15-SHA256", "RSA -keysize 2048 -sigalg SHA256withRSA"),
        ("ECDSA-P384-SHA384", "EC -groupname secp384r1 -J-Dkeystore.pkcs12.legacy"),
        ("Ed25519", "Ed25519"),
    ],
)
def test_keys_and_signatures_come_in_from_keytool(pq, keytool, algorithm, options):
    keytool(f"-genkeypair {STORE} -alias a -dname CN=a -keyalg {options}", env=JAVA)
    certificate = keytool(f"-exportcert {STORE} -alias a", env=JAVA)
    Path("cert.der").write_bytes(certificate)
    assert pq.inspect("store.p12 --password-env P", env=JAVA)["algorithm"] == algorithm
    pq("sign -k store.p12 --password-env P message -o signature", env=JAVA)
    pq("verify -k cert.der -s signature message")

    signed = x509.load_der_x509_certificate(certificate)
    Path("java.sig").write_bytes(signed.signature)
    line = "verify -k store.p12 --password-env P -s java.sig"
    pq(line, input=signed.tbs_certificate_bytes, env=JAVA)


def test_other_key_stores_are_named(pq, keytool):
    generate = f"-genkeypair {STORE} -dname CN=a -keyalg Ed25519 -keypass:env P"
    keytool(f"{generate} -storetype jks", env=JAVA)
    assert "JKS" in pq.refusal("pubkey store.p12")
    Path("store.p12").unlink()
    for alias in "ab":
        keytool(f"{generate} -alias {alias}", env=JAVA)
    assert "2 private keys" in pq.refusal("pubkey store.p12 --password-env P", env=JAVA)


def test_little_work_goes_into_guessing_an_empty_password(pq, openssl, expected):
    openssl(f"{EXPORT} -passout env:EMPTY -iter 200000 -certpbe NONE")
    assert pq.inspect("key.p12") == {"type": "private key", "encrypted": True}
    assert pq.fingerprint("key.p12 --password-env EMPTY") == expected
