"""Loading the module changes nothing that worked: the same commands, with and without it."""

import re
import shlex

import pytest
from provider import hello
from provider.hosts import NATIVE_RELEASES, SLH_DSA, OpenSSL, post_quantum_algorithms, turn_on

# These print the same in every run.
FILES = [
    "pkey -in key.pem",
    "pkey -in key.pem -text -check",
    "pkey -in key.pem -pubout -text_pub",
    "pkey -in key.der -inform DER",
    "pkey -in public.pem -pubin -pubcheck -text",
    "pkcs8 -in key.pem -topk8 -nocrypt",
    "pkey -in key.pem -aes128 -passout pass:a | pkey -passin pass:a",
    "pkey -in key.pem -camellia256 -passout pass:a | pkey -passin pass:a",
    "pkey -in key.pem -aes256 -passout pass: | pkey -passin pass:",
    "pkcs12 -export -nocerts -inkey key.pem -passout pass:a | pkcs12 -passin pass:a -noenc",
]
CERTIFICATES = [
    "x509 -in root.pem -text -pubkey",
    "verify -auth_level 2 -check_ss_sig -CAfile root.pem root.pem",
    "req -new -key key.pem -subj /CN=a | req -verify -noout -pubkey",
]
SIGN = "pkeyutl -sign -inkey key.pem -in public.pem -pkeyopt deterministic:1"
SIGNATURES = [
    f"{SIGN} -rawin",
    f"{SIGN} -rawin -pkeyopt message-encoding:0",
    "cms -sign -md sha512 -in public.pem -signer root.pem -inkey key.pem | cms -verify -noverify",
]
FORMATS = ["seed-priv", "seed-only", "priv-only", "oqskeypair", "bare-seed", "bare-priv"]


def outcome(openssl, pipeline):
    """What the commands print, each reading from the one before."""
    data = b""
    for command in pipeline.split("|"):
        data = openssl(*shlex.split(command), input=data, text=False).stdout
    return data


def with_and_without(release, folder, **options):
    everything = turn_on(post_quantum_algorithms())
    stock = OpenSSL(release, folder, providers=["default"])
    return OpenSSL(release, folder, settings=everything, **options), stock


def assert_unchanged(release, folder, algorithm, pipelines, **options):
    loaded, stock = with_and_without(release, folder, **options)
    stock.key(algorithm, "key.pem")
    stock("pkey", "-in", "key.pem", "-pubout", "-out", "public.pem")
    stock("pkey", "-in", "key.pem", "-outform", "DER", "-out", "key.der")
    if CERTIFICATES[0] in pipelines:
        stock("req", "-x509", "-key", "key.pem", "-subj", "/CN=root", "-out", "root.pem")
    for pipeline in pipelines:
        assert outcome(loaded, pipeline) == outcome(stock, pipeline), pipeline


@pytest.mark.parametrize("algorithm", [None, "RSA", "ED25519"])
def test_classical_keys(release, algorithm, tmp_path):
    assert_unchanged(release, tmp_path, algorithm, FILES + CERTIFICATES)


@pytest.mark.parametrize("release", NATIVE_RELEASES)
@pytest.mark.parametrize("algorithm", ["ML-DSA-65", SLH_DSA])
def test_openssls_own_signatures(release, algorithm, tmp_path):
    assert_unchanged(release, tmp_path, algorithm, FILES + CERTIFICATES + SIGNATURES)


@pytest.mark.parametrize("release", NATIVE_RELEASES)
def test_openssls_own_kem(release, tmp_path):
    encapsulate = "pkeyutl -encap -pubin -inkey public.pem -secret secret -pkeyopt hexikme:"
    assert_unchanged(release, tmp_path, "ML-KEM-768", [*FILES, encapsulate + "07" * 32])


@pytest.mark.parametrize("release", NATIVE_RELEASES)
@pytest.mark.parametrize("algorithm", ["ML-DSA-65", "ML-KEM-768"])
@pytest.mark.parametrize(
    "options", [{"providers": ["pqhybrid", "default"]}, {"prefer_ours": True}], ids=str
)
def test_key_files_also_where_the_module_comes_first(release, algorithm, options, tmp_path):
    assert_unchanged(release, tmp_path, algorithm, FILES, **options)


@pytest.mark.parametrize("release", NATIVE_RELEASES)
@pytest.mark.parametrize(("algorithm", "seed_len"), [("ML-DSA-44", 32), ("ML-KEM-512", 64)])
@pytest.mark.parametrize("prefer_ours", [False, True])
def test_the_settings_for_key_files_hold(release, algorithm, seed_len, prefer_ours, tmp_path):
    family = algorithm[:6].lower()
    stock = OpenSSL(release, tmp_path, providers=["default"])
    loaded = OpenSSL(release, tmp_path, prefer_ours=prefer_ours)
    setting = f"{family}.input_formats = seed-only"
    strict = OpenSSL(release, tmp_path, prefer_ours=prefer_ours, native_settings=setting)
    generate = f"genpkey -algorithm {algorithm} -pkeyopt hexseed:{'07' * seed_len}"
    for form in FORMATS:
        option = f"-provparam {family}.output_formats={form}"
        key = outcome(stock, f"{generate} {option}")
        assert outcome(loaded, f"{generate} {option}") == key, form
        assert outcome(loaded, f"{generate} | pkey {option}") == key, form
        read = strict("pkey", input=key, text=False, check=False)
        assert (read.returncode == 0) == (form == "seed-only"), form


def test_each_key_file_has_one_reader(release, tmp_path):
    loaded, _ = with_and_without(release, tmp_path)
    listing = loaded("list", "-decoders").stdout.splitlines()
    for name in (it["name"] for it in post_quantum_algorithms() if it["oid"]):
        lines = [line for line in listing if name in re.split("[ ,]", line)]
        assert len({re.search(r"@ (\w+)", line)[1] for line in lines}) == 1, name


@pytest.mark.parametrize("release", NATIVE_RELEASES)
@pytest.mark.parametrize("extension", [hello.GROUPS, hello.SIGNATURES])
def test_the_client_hello(release, extension, tmp_path):
    stock = OpenSSL(release, tmp_path, providers=["default"])
    assert OpenSSL(release, tmp_path).offer(extension) == stock.offer(extension)
