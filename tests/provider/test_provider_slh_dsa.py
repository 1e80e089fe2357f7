"""SLH-DSA as the key of a TLS server or client, under the draft's code points or private ones."""

import pytest
import support
from provider import hello
from provider.hosts import HERE, SLH_DSA, OpenSSL, background, first_flight

CLASSPATH_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
SLH_DSA_SCHEMES = dict(
    enumerate(
        (
            f"SLH-DSA-{family}-{size}{speed}"
            for family in ["SHA2", "SHAKE"]
            for size in [128, 192, 256]
            for speed in "sf"
        ),
        start=0x0911,
    )
)

with_signature_schemes = pytest.mark.parametrize("release", ["3.3", "3.5", "4.0"])


def scheme_name(algorithm):
    return algorithm.lower().replace("slh-dsa", "slhdsa").replace("-", "_")


def only(release, algorithm):
    """The option that offers one signature. 3.3 knows it by the algorithm's name alone."""
    return "-sigalgs", algorithm if release == "3.3" else scheme_name(algorithm)


@pytest.fixture(scope="module")
def bouncy_castle(tmp_path_factory):
    """The command line of an independent client."""
    peer, classpath = HERE / "bouncycastle", tmp_path_factory.mktemp("bouncycastle") / "classpath"
    maven = [support.program("mvn"), "--batch-mode", "--quiet", "--file", peer / "pom.xml"]
    support.run(*maven, CLASSPATH_GOAL, f"-Dmdep.outputFile={classpath}")
    return [support.program("java"), "-cp", classpath.read_text(), peer / "Peer.java"]


@with_signature_schemes
def test_slh_dsa_has_the_drafts_code_points_once_it_is_on(release, tmp_path):
    assert not {*SLH_DSA_SCHEMES} & {*OpenSSL(release, tmp_path).offer(hello.SIGNATURES)}
    everything = "extra-algorithms = " + ", ".join(SLH_DSA_SCHEMES.values())
    openssl = OpenSSL(release, tmp_path, settings=everything, prefer_ours=True)
    assert {*SLH_DSA_SCHEMES} <= {*openssl.offer(hello.SIGNATURES)}
    for number, name in SLH_DSA_SCHEMES.items():
        with openssl.first_flight(*only(release, name)) as (_, first):
            assert hello.numbers(first, hello.SIGNATURES) == [number]


@with_signature_schemes
def test_slh_dsa_authenticates_under_the_drafts_number_or_a_private_one(release, tmp_path):
    draft, private = (
        OpenSSL(release, tmp_path, settings=setting, prefer_ours=True)
        for setting in [f"extra-algorithms = {SLH_DSA}", f"tls-signatures = {SLH_DSA}:0xFE12"]
    )
    assert 0xFE12 in private.offer(hello.SIGNATURES)
    draft.chain(leaf=SLH_DSA)
    with draft.server() as draft_port, private.server() as private_port:
        assert "200 ok" in draft.connect(draft_port, *only(release, SLH_DSA))
        assert "200 ok" in private.connect(private_port, "-sigalgs", SLH_DSA)
        assert "handshake failure" in draft.connect(private_port, check=False)


@pytest.mark.slow
@with_signature_schemes
def test_slh_dsa_authenticates_to_and_from_bouncy_castle(release, tmp_path, bouncy_castle):
    openssl = OpenSSL(release, tmp_path, settings=f"extra-algorithms = {SLH_DSA}", prefer_ours=True)
    openssl.chain(leaf=SLH_DSA)
    words = ["-in", "leaf.pem", "-inkey", "leaf.key", "-out", "leaf.p12"]
    openssl("pkcs12", "-export", *words, "-passout", "pass:secret")
    schemes = ",".join([*map(scheme_name, SLH_DSA_SCHEMES.values()), "ecdsa_secp256r1_sha256"])

    def start(port):
        return background([*bouncy_castle, port, schemes], cwd=tmp_path)

    with first_flight(start) as (_, first):
        assert hello.numbers(first, hello.SIGNATURES) == [*SLH_DSA_SCHEMES, 0x0403]
    with openssl.server("-Verify", "1", "-verify_return_error", "-CAfile", "root.pem") as port:
        page = support.run(*bouncy_castle, port, schemes, cwd=tmp_path).stdout
    assert "200 ok" in page and "Client certificate" in page
