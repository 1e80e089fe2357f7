"""Groups and authentication in TLS, on every release, against independent peers."""

import pytest
from provider import hello
from provider.hosts import (
    GROUPS,
    HYBRID_GROUPS,
    ML_DSA,
    RECOMMENDED,
    OpenSSL,
    printed_config,
    wait_until,
)

FATAL_ILLEGAL_PARAMETER = bytes([2, 47])
KYBER = "extra-algorithms = X25519Kyber768Draft00, X25519Kyber512Draft00"
KYBER_GROUPS = [
    ("X25519Kyber768Draft00", 0x6399, "Kyber768-X25519"),
    ("X25519Kyber768Draft00Old", 0xFE31, "Kyber768-X25519"),
    ("X25519Kyber512Draft00", 0xFE30, "Kyber512-X25519"),
]


def test_every_group_meets_native_openssl_both_ways(ours, native):
    ours.chain()
    everything = ":".join(GROUPS)
    with (
        ours.server("-groups", everything) as our_port,
        native.server("-groups", everything) as native_port,
    ):
        for group in GROUPS:
            assert f"TLS1.3 group: {group}\n" in native.connect(our_port, "-groups", group)
            assert f"Shared groups: {group}\n" in ours.connect(native_port, "-groups", group)


def test_the_hybrids_meet_go_both_ways(ours, go):
    ours.chain()
    with (
        ours.server("-groups", ":".join(HYBRID_GROUPS)) as our_port,
        go.server(ours.folder) as go_port,
    ):
        for group, number in HYBRID_GROUPS.items():
            assert go.connect(ours.folder, our_port, f"-group={number}")["group"] == number
            assert f'"group":{number},' in ours.connect(go_port, "-groups", group)


@pytest.mark.parametrize("order", [("default", "pqhybrid"), ("pqhybrid", "default")])
def test_either_load_order_negotiates_the_hybrid(release, order, tmp_path, go):
    openssl = OpenSSL(release, tmp_path, providers=order, groups="X25519MLKEM768:X25519")
    openssl.chain()
    with openssl.server() as our_port, go.server(tmp_path) as go_port:
        assert go.connect(tmp_path, our_port)["group"] == 0x11EC
        assert f'"group":{0x11EC},' in openssl.connect(go_port)


def test_without_key_files_the_hybrid_still_works(release, tmp_path, go):
    usual = OpenSSL(release, tmp_path)
    lean = OpenSSL(release, tmp_path, groups="X25519MLKEM768", settings="key-files = No")
    lean.chain()
    with lean.server() as our_port, go.server(tmp_path) as go_port:
        assert go.connect(tmp_path, our_port)["group"] == 0x11EC
        assert f'"group":{0x11EC},' in lean.connect(go_port)

    assert "@ pqhybrid" in usual("list", "-decoders").stdout
    assert "@ pqhybrid" not in lean("list", "-decoders", "-encoders").stdout
    lean.refuses("pkey", "-in", usual.key(RECOMMENDED, "composite.key"))
    ml_dsa_65 = 0x0905
    assert (ml_dsa_65 in lean.offer(hello.SIGNATURES)) == (lean.version >= (3, 5))


def test_a_bad_client_share_gets_an_alert_and_the_server_lives(ours):
    ours.chain()
    with ours.first_flight("-groups", "X25519MLKEM768") as (_, first):
        _, good = hello.key_share(first)
    with ours.first_flight("-groups", "SecP256r1MLKEM768") as (_, first):
        _, nist = hello.key_share(first)
    bad_shares = {
        "short": (0x11EC, good[:-1]),
        "long": (0x11EC, good + b"\0"),
        "X25519 alone": (0x11EC, good[-32:]),
        "coefficient out of range": (0x11EC, b"\xff\xff" + good[2:]),
        "low-order X25519 point": (0x11EC, good[:-32] + bytes(32)),
        "point off the curve": (0x11EB, nist[:64] + bytes([nist[64] ^ 1]) + nist[65:]),
        "compressed point": (0x11EB, b"\x02" + nist[1:]),
    }
    with ours.server("-groups", "X25519MLKEM768:SecP256r1MLKEM768") as port:
        for why, (group, share) in bad_shares.items():
            kind, alert = hello.ask(port, hello.client_hello(group, share))
            assert (kind, alert[0]) == (hello.ALERT, 2), why
            # That one shows only in encapsulation, where libssl chooses the alert.
            assert alert == FATAL_ILLEGAL_PARAMETER or why == "low-order X25519 point", why
        assert hello.ask(port, hello.client_hello(0x11EC, good))[0] == hello.HANDSHAKE


@pytest.mark.parametrize(
    "share", [b"\x09" * 1119, b"\x09" * 1121, bytes(1120)], ids=["short", "long", "low-order"]
)
def test_a_bad_server_share_gets_an_alert(ours, share):
    with ours.first_flight("-groups", "X25519MLKEM768") as (connection, first):
        hello.send(connection, hello.server_hello(first, 0x11EC, share))
        kind, alert = hello.receive(connection)
    assert (kind, alert[0]) == (hello.ALERT, 2)


def test_the_kyber_drafts_are_off_unless_configured(ours):
    assert "Kyber" not in ours("list", "-kem-algorithms").stdout
    ours.chain()
    with ours.server() as port:
        kind, _ = hello.ask(port, hello.client_hello(0x6399, bytes(1216)))
        assert kind == hello.ALERT
        assert "CONNECTED" not in ours.connect(port, "-groups", KYBER_GROUPS[0][0], check=False)


@pytest.mark.parametrize(("group", "number", "circl"), KYBER_GROUPS)
def test_the_kyber_drafts_reach_circls_secret(release, tmp_path, go, group, number, circl):
    openssl = OpenSSL(release, tmp_path, settings=KYBER, groups=group)
    openssl.chain()

    def assert_logged(log, secret, transcript):
        label = "SERVER_HANDSHAKE_TRAFFIC_SECRET"
        wait_until(lambda: label in log.read_text(), "the key log")
        assert hello.server_handshake_secret(secret, transcript).hex() in log.read_text()

    with openssl.server("-keylogfile", tmp_path / "server.log") as port:
        first = hello.client_hello(number, *go.kem(circl, "public"))
        _, second = hello.ask(port, first)
        assert hello.key_share(second)[0] == number
        secret = go.kem(circl, "decapsulate", hello.key_share(second)[1])[0]
        assert_logged(tmp_path / "server.log", secret, first + second)

    with openssl.first_flight("-keylogfile", tmp_path / "client.log") as (connection, first):
        assert hello.key_share(first)[0] == number
        secret, ciphertext = go.kem(circl, "encapsulate", hello.key_share(first)[1])
        second = hello.server_hello(first, number, ciphertext)
        hello.send(connection, second)
        assert_logged(tmp_path / "client.log", secret, first + second)


@pytest.mark.parametrize("release", ["3.3", "3.5", "4.0"])
@pytest.mark.parametrize("algorithm", ML_DSA)
def test_ml_dsa_authenticates_to_and_from_native_openssl(ours, algorithm):
    native = OpenSSL("3.5", ours.folder, providers=["default"])
    ours.chain(root=algorithm, leaf=algorithm)
    with ours.server() as our_port, native.server() as native_port:
        scheme = algorithm.replace("-", "").lower()
        assert f"Peer signature type: {scheme}\n" in native.connect(our_port)
        assert "Verification: OK" in ours.connect(native_port)


@pytest.mark.parametrize("release", ["3.3", "3.5", "4.0"])
def test_a_composite_authenticates_only_under_an_agreed_code_point(release, tmp_path):
    def host(number):
        setting = f"tls-signatures = {RECOMMENDED}:{number}" if number else ""
        return OpenSSL(release, tmp_path, settings=setting, groups="X25519MLKEM768")

    server = host("0xFE65")
    server.chain(root=RECOMMENDED, leaf=RECOMMENDED)
    with server.server("-Verify", "1", "-verify_return_error", "-CAfile", "root.pem") as port:
        output = host(0xFE65).connect(port, "-cert", "leaf.pem", "-key", "leaf.key")
        assert f"Peer signature type: {RECOMMENDED}\n" in output
        assert "200 ok" in output
        for other in ["0xFE66", None]:
            assert "handshake failure" in host(other).connect(port, check=False)


@pytest.mark.parametrize("release", ["system", "3.3"])
def test_the_default_offer_gains_ml_dsa_at_most(release, tmp_path):
    stock = OpenSSL(release, tmp_path, providers=["default"]).offer(hello.SIGNATURES)
    offered = OpenSSL(release, tmp_path).offer(hello.SIGNATURES)
    assert set(stock) <= set(offered) <= {*stock, 0x0904, 0x0905, 0x0906}


def test_a_server_follows_the_clients_share_unless_it_can_rank_its_groups(release, tmp_path):
    server = OpenSSL(release, tmp_path)
    server.chain()
    server.env = printed_config(tmp_path)
    client = OpenSSL("3.5", tmp_path, providers=["default"], groups="X25519:X25519MLKEM768")
    asks_again = server.version >= (3, 5)
    with server.server() as port:
        expected = "TLS1.3 group: X25519MLKEM768\n" if asks_again else "Peer Temp Key: X25519,"
        assert expected in client.connect(port)
    server.env = printed_config(tmp_path, "--require-pq")
    with server.server() as port:
        assert "TLS1.3 group: X25519MLKEM768\n" in client.connect(port)
