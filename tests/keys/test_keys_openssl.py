"""The files that OpenSSL writes, old and new, and signatures in both directions."""

from pathlib import Path

import pytest

P256, P384, RSA = "ECDSA-P256-SHA256", "ECDSA-P384-SHA384", "RSA-PKCS15-SHA256"
LEGACY = "-provider default -provider legacy"
PSS = "-pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:digest"


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("Ed25519", ""),
        (P256, "-digest sha256"),
        (P384, "-digest sha384"),
        (RSA, "-digest sha256"),
        ("RSA-PSS-SHA256", f"-digest sha256 {PSS}"),
    ],
)
def test_signatures_go_both_ways_with_keys_from_either_side(pq, openssl, algorithm, options):
    pq(f"keygen {algorithm} -o ours.pem")
    openssl.generate(RSA if "PSS" in algorithm else algorithm, "plain.pem")
    pq(f"convert plain.pem --as {algorithm} -o theirs.pem")
    for key in ["ours.pem", "theirs.pem"]:
        assert pq.inspect(key)["algorithm"] == algorithm
        assert pq.fingerprint(key) == openssl.fingerprint(key)
        pq(f"pubkey {key} -o public.pem --force")
        pq(f"sign -k {key} message -o signature --force")
        common = f"pkeyutl -rawin -in message {options}"
        openssl(f"{common} -verify -pubin -inkey public.pem -sigfile signature")
        openssl(f"{common} -sign -inkey {key} -out signature")
        pq("verify -k public.pem -s signature message")


def test_bare_pkcs1_is_read_for_either_padding(pq, openssl):
    expected = openssl.generate(RSA)
    pss = pq("pubkey", input=pq("convert key.pem --as RSA-PSS-SHA256"))
    for options in ["-traditional", "-RSAPublicKey_out", "-pubout"]:
        for form in ["PEM", "DER"]:
            file = openssl(f"rsa -in key.pem {options} -outform {form}")
            assert pq.fingerprint("-", input=file) == expected
            assert pq("pubkey", input=pq("convert --as RSA-PSS-SHA256", input=file)) == pss
    assert "is for RSA-PSS-SHA256" in pq.refusal(f"convert --as {RSA}", input=pss)
    assert "cannot be read as Ed25519" in pq.refusal("convert key.pem --as Ed25519")


@pytest.mark.parametrize("algorithm", [P384, RSA])
def test_old_pem_encryption_is_read(pq, openssl, algorithm):
    expected = openssl.generate(algorithm)
    for cipher in ["aes128", "aes192", "aes256", "des3", "des-ede-cbc", "des"]:
        file = openssl(f"pkey -in key.pem -traditional -{cipher} -passout env:P {LEGACY}")
        assert b"DEK-Info" in file
        for saved in [file, file.replace(b"\n", b"\r\n"), file.replace(b"\n", b" ")]:
            assert pq.fingerprint("--password-env P", input=saved) == expected
        assert "wrong" in pq.refusal("pubkey --password-env W", 1, input=file, env={"W": "x"})
    assert pq.inspect("-", input=file) == {"type": "private key", "encrypted": True}
    again = pq("convert --password-env P --new-password-env P", input=file)
    described = openssl("asn1parse", input=again)
    assert b"aes-256-cbc" in described and b"hmacWithSHA256" in described


@pytest.mark.parametrize(
    "scheme",
    [
        *(f"-v1 PBE-{name}" for name in ["MD5-DES", "MD5-RC2-64", "SHA1-DES", "SHA1-RC2-64"]),
        *(f"-v1 PBE-SHA1-{name}" for name in ["3DES", "2DES", "RC2-128", "RC2-40"]),
        *(f"-v2 {name}" for name in ["aes128", "aes192", "des3", "des"]),
        *(f"-v2 aes256 -v2prf hmacWith{h}" for h in ["MD5", "SHA1", "SHA224", "SHA384", "SHA512"]),
        "-scrypt",
    ],
)
def test_each_scheme_of_pkcs8_is_read(pq, openssl, scheme):
    expected = openssl.generate("Ed25519")
    for variable in ["P", "EMPTY"]:
        file = openssl(f"pkcs8 -topk8 -in key.pem {scheme} -passout env:{variable} {LEGACY}")
        assert pq.fingerprint(f"--password-env {variable}", input=file) == expected
        assert "wrong" in pq.refusal("pubkey --password-env W", 1, input=file, env={"W": "x"})


@pytest.mark.parametrize("scheme", ["-v2 aes256", "-scrypt"])
def test_a_long_salt_is_read(pq, new_openssl, scheme):
    expected = new_openssl.generate("Ed25519")
    encrypt = f"pkcs8 -topk8 -in key.pem {scheme} -passout env:P -saltlen"
    # OpenSSL gives scrypt a fixed salt, whatever is asked.
    assert pq.fingerprint("--password-env P", input=new_openssl(encrypt, 64)) == expected
    if scheme != "-scrypt":
        assert "limit is 1024" in pq.refusal("pubkey", input=new_openssl(encrypt, 1025))


def test_an_empty_password_opens_only_its_own_key_and_is_never_set(pq, openssl):
    expected = openssl.generate(P256)
    openssl("pkey -in key.pem -aes256 -passout env:EMPTY -out empty.pem")
    openssl("pkey -in key.pem -aes256 -passout env:P -out locked.pem")
    Path("blank").write_text("\n")
    assert pq.fingerprint("empty.pem --password-file blank") == expected
    for line in [
        "pubkey locked.pem --password-env EMPTY",
        "pubkey key.pem --password-env EMPTY",
        "convert key.pem --new-password-file blank",
    ]:
        assert "the password is empty" in pq.refusal(line)


@pytest.mark.parametrize("algorithm", [P256, P384])
@pytest.mark.parametrize("points", ["uncompressed", "compressed"])
def test_explicit_parameters_are_read_in_every_container(pq, openssl, algorithm, points):
    expected = openssl.generate(algorithm)
    openssl(f"ec -in key.pem -param_enc explicit -conv_form {points} -out sec1.pem")
    openssl("ec -in sec1.pem -pubout -out spki.pem")
    openssl("pkcs8 -topk8 -nocrypt -in sec1.pem -out pkcs8.pem")
    openssl.certify("sec1.pem")
    for file in ["sec1.pem", "spki.pem", "pkcs8.pem", "cert.pem"]:
        assert b"prime-field" in openssl(f"asn1parse -in {file}")
        assert pq.fingerprint(file) == expected


def test_a_trusted_certificate_gives_its_key(pq, openssl):
    expected = openssl.generate(P256)
    openssl.certify()
    file = openssl("x509 -in cert.pem -addtrust serverAuth -setalias ours -text")
    assert b"TRUSTED CERTIFICATE" in file
    assert pq.fingerprint("-", input=file) == expected


def test_a_file_that_cannot_be_used_is_named_and_not_called_damaged(pq, openssl):
    openssl.generate(P256)
    openssl.certify()
    openssl("genpkey -genparam -algorithm DSA -pkeyopt dsa_paramgen_bits:1024 -out dsa.params")
    openssl("genpkey -paramfile dsa.params -out dsa.pem")
    Path("index").touch()
    Path("ca.cnf").write_text("[ca]\ndefault_ca=a\n[a]\ndatabase=index\ndefault_md=sha256\n")
    both_forms = {
        "req -new -config /dev/null -subj /CN=a -key key.pem": "certificate request",
        "crl -in crl.pem": "revocation list",
        "crl2pkcs7 -nocrl -certfile cert.pem": "PKCS#7",
        "dsa -in dsa.pem": "DSA keys",
        "pkey -in dsa.pem -pubout": "DSA keys",
        "genpkey -algorithm ED448": "Ed448",
        "ecparam -name secp521r1 -genkey -noout": "P-521",
        "ecparam -name secp256k1 -genkey -noout -param_enc explicit": "neither P-256 nor P-384",
        "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024": "2048",
        "pkcs8 -topk8 -in key.pem -v1 PBE-SHA1-RC4-128 -passout env:P " + LEGACY: "RC4",
        "pkcs8 -topk8 -in key.pem -v2 camellia256 -passout env:P": "the cipher 1.2.392",
    }
    openssl("ca -config ca.cnf -gencrl -crldays 1 -keyfile key.pem -cert cert.pem -out crl.pem")
    files = [
        (openssl(f"{line} -outform {form}"), words)
        for line, words in both_forms.items()
        for form in ["PEM", "DER"]
    ]
    pem = Path("key.pem").read_bytes()
    files += [
        (Path("dsa.params").read_bytes(), "parameters"),
        (openssl("ecparam -name prime256v1"), "parameters"),
        (openssl("pkey -in key.pem -traditional -camellia128 -passout env:P"), "CAMELLIA"),
        (openssl("dgst -sign key.pem message"), "ECDSA signature"),
        (b"".join(pem.splitlines()[1:-1]), "without its PEM lines"),
        (openssl("base64 -in key.pem"), "base64 once more"),
        (pem.decode().encode("utf-16"), "is UTF-16"),
        (bytes(range(200, 232)), "raw key"),
        (b"PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\n", "puttygen"),
        (pem.replace(b"PRIVATE KEY", b"PGP PRIVATE KEY BLOCK"), "OpenPGP"),
        (pem.replace(b"PRIVATE KEY", b"TSS2 PRIVATE KEY"), "TPM"),
    ]
    for file, words in files:
        for command in ["pubkey", "verify -s message message -k -"]:
            message = pq.refusal(command, input=file)
            assert words in message and "damaged" not in message, file


@pytest.mark.parametrize("algorithm", [P256, "Ed25519", RSA])
def test_a_key_beside_a_strangers_certificate_is_ambiguous(pq, openssl, algorithm):
    ours = openssl.generate(P256)
    openssl.certify()
    openssl.generate(algorithm, "stranger.key")
    openssl.certify("stranger.key", "stranger.pem")
    key, own, stranger = (Path(f"{name}.pem").read_bytes() for name in ["key", "cert", "stranger"])
    for file in [stranger + key, key + stranger]:
        for command in ["seal message -k -", "sign message -k -", "pubkey", "inspect"]:
            assert "ambiguous" in pq.refusal(command, input=file)

    for file in [key + own + stranger, own + stranger + key]:
        sealed = pq.run("seal message -k -", input=file)
        assert sealed.stderr == b""
        assert pq("open -k key.pem", input=sealed.stdout) == b"hello"

    # With the chain in reverse, the private key is still clear, and the public key is not.
    assert pq.fingerprint("-", input=stranger + own + key) == ours
    assert "ambiguous" in pq.refusal("seal message -k -", input=stranger + own + key)


def test_an_encrypted_key_is_compared_once_its_password_is_given(pq, openssl):
    openssl.generate(P256)
    openssl.certify()
    openssl.generate(P256, "stranger.key")
    openssl.certify("stranger.key", "stranger.pem")
    key = openssl("pkey -in key.pem -aes256 -passout env:P")
    own, stranger = (Path(name).read_bytes() + key for name in ["cert.pem", "stranger.pem"])
    seal = "seal message -k -"
    assert b"nothing shows that the certificate" in pq.run(seal, input=stranger).stderr
    assert "ambiguous" in pq.refusal(f"{seal} --password-env P", input=stranger)
    assert pq("open -k key.pem", input=pq(f"{seal} --password-env P", input=own)) == b"hello"
