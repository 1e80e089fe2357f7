"""The probe, against mock servers that misbehave. None of them may pass by it."""

import hashlib
import itertools
import os
import random
import time

import pytest
from cli import probe_servers as servers
from cli.probe_servers import (
    HANDSHAKE_FAILURE,
    INTERNAL_ERROR,
    PROTOCOL_VERSION,
    X448,
    X25519,
    X25519MLKEM768,
    Hello,
    alert,
    mock,
    record,
    sized,
)

RETRY = hashlib.sha256(b"HelloRetryRequest").digest()
TLS13 = {43: b"\x03\x04"}
AES_GCM, AES_CCM = 0x1301, 0x1304
P256 = 0x0017


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with servers.hybrid_only(tmp_path_factory.mktemp("backend")) as address:
        yield address


def in_front_of(backend, answer):
    """Sends what `answer` makes of a ClientHello, or lets the real server answer if it is None."""

    def serve(client):
        hello = Hello(client)
        reply = answer(hello)
        if reply is None:
            servers.relay(client, backend, hello.raw)
        else:
            client.sendall(reply)

    return mock(serve)


def choose(hello, suite, group, key):
    return record(22, hello.answer(suite, {**TLS13, 51: group.to_bytes(2, "big") + sized(2, key)}))


def test_the_mock_in_front_changes_nothing_by_itself(pq, backend):
    with in_front_of(backend, lambda hello: None) as address:
        found = pq.json("tls probe --require-pq", address)
    assert (found["verdict"], found["classical"], found["unanswered"]) == ("pass", False, [])


CLASSICAL_OFFERS = {
    "classical groups": lambda hello: hello.is_tls13 and hello.groups[:2] == [X25519, X448],
    "TLSv1.2": lambda hello: not hello.is_tls13 and hello.version == 0x0303,
    "TLSv1.1": lambda hello: hello.version == 0x0302,
    "every group": lambda hello: X25519 in hello.groups[1:],
    "hybrids with an X25519 share": lambda hello: hello.groups[:2] == [X25519, X25519MLKEM768],
}


@pytest.mark.parametrize("offer", CLASSICAL_OFFERS)
@pytest.mark.parametrize(
    ("reply", "reason"),
    [(alert(INTERNAL_ERROR), "it sent the alert internal_error"), (b"", "it hung up")],
)
def test_one_open_offer_leaves_the_verdict_unknown(pq, backend, offer, reply, reason):
    def answer(hello):
        return reply if CLASSICAL_OFFERS[offer](hello) else None

    with in_front_of(backend, answer) as address:
        found = pq.json("tls probe --require-pq", address, status=1)
        text = pq("tls probe", address).stdout.decode()
    assert (found["verdict"], found["post_quantum"], found["classical"]) == ("unknown", True, None)
    assert found["tls12"] is (None if offer == "TLSv1.2" else False)
    assert found["unanswered"] == [{"offer": offer, "reason": reason}]
    assert "classical: unknown\n" in text
    assert f"unanswered: {offer} ({reason})\n" in text


@pytest.mark.parametrize(
    "reply",
    [
        *(alert(number) for number in [0, 10, 47, 49, 50, 90, 109, 112, 120, 255]),
        alert(HANDSHAKE_FAILURE, level=1),
        alert(0, level=1),
        alert(HANDSHAKE_FAILURE)[:-1],
        record(21, b"\x02"),
        record(22, b"\x02\x00\x00\x01\x03"),
        record(22, b"\x0b\x00\x00\x00"),
        record(23, b"data"),
        b"421 busy\r\n",
    ],
    ids=bytes.hex,
)
def test_only_three_alerts_are_refusals(pq, backend, reply):
    with in_front_of(backend, lambda hello: None if hello.is_tls13 else reply) as address:
        assert pq.json("tls probe --require-pq", address, status=1)["classical"] is None


@pytest.mark.parametrize("number", [HANDSHAKE_FAILURE, PROTOCOL_VERSION, 71])
def test_refusals(pq, backend, number):
    with in_front_of(backend, lambda hello: None if hello.is_tls13 else alert(number)) as address:
        assert pq.json("tls probe --require-pq", address)["classical"] is False


@pytest.mark.parametrize(
    "takes",
    [
        *(
            lambda hello, suite=suite: suite in hello.suites[:128]
            for suite in [0x0005, 0x000A, 0x0081, 0x0096, 0xC0AE, 0xC100, 0xCC13, 0xD001]
        ),
        lambda hello: 0x009E in hello.suites and not any(g >> 8 == 1 for g in hello.groups),
        lambda hello: 0x009E in hello.suites and 0x0100 in hello.groups,
        lambda hello: {22, 23, 0xFF01} <= hello.extensions.keys(),
    ],
)
def test_choosy_tls12_servers_are_seen(pq, backend, takes):
    def answer(hello):
        if hello.is_tls13:
            return None
        return record(22, hello.answer(0x009E)) if takes(hello) else alert(HANDSHAKE_FAILURE)

    with in_front_of(backend, answer) as address:
        found = pq.json("tls probe --require-pq", address, status=1)
    assert (found["verdict"], found["tls12"]) == ("fail", True)


def test_ssl3_after_a_warning_and_in_pieces(pq, backend):
    def answer(hello):
        pieces = (record(22, bytes([byte])) for byte in hello.answer(0x000A, version=0x0300))
        return None if hello.is_tls13 else alert(112, level=1) + b"".join(pieces)

    with in_front_of(backend, answer) as address:
        assert pq.json("tls probe", address)["classical_version"] == "SSLv3"


@pytest.mark.parametrize("offer", ["every group", "hybrids with an X25519 share"])
def test_a_classical_choice_counts_in_any_offer(pq, backend, offer):
    def answer(hello):
        is_it = CLASSICAL_OFFERS[offer](hello)
        return choose(hello, AES_GCM, X25519, os.urandom(32)) if is_it else None

    with in_front_of(backend, answer) as address:
        assert pq.json("tls probe --require-pq", address, status=1)["classical_group"] == "X25519"


def test_a_server_that_never_asks_for_a_key_share(pq, backend):
    def answer(hello):
        has_p256 = hello.extensions.get(51, b"")[2:4] == P256.to_bytes(2, "big")
        return choose(hello, AES_GCM, P256, os.urandom(65)) if has_p256 else None

    with in_front_of(backend, answer) as address:
        assert pq.json("tls probe --require-pq", address, status=1)["classical_group"] == "P-256"


def test_a_server_that_wants_a_cookie_first(pq):
    cookie = sized(2, b"come again")

    def serve(client):
        hello = Hello(client)
        if not hello.is_tls13 or X25519 not in hello.groups:
            return client.sendall(alert(HANDSHAKE_FAILURE))
        retry = hello.answer(AES_GCM, {**TLS13, 44: cookie}, random=RETRY)
        client.sendall(record(22, retry) + record(20, b"\x01"))
        if Hello(client).extensions[44] == cookie:
            client.sendall(choose(hello, AES_GCM, X25519, os.urandom(32)))

    with mock(serve) as address:
        found = pq.json("tls probe", address, status=1)
    assert (found["classical_group"], found["unanswered"]) == ("X25519", [])


def with_other_session(hello):
    hello.session = bytes(32)
    return choose(hello, AES_CCM, X25519MLKEM768, os.urandom(1120))


def with_another_secret(hello, suite=AES_GCM):
    suite = suite if suite in hello.suites else AES_GCM
    return choose(hello, suite, X25519MLKEM768, os.urandom(1120)) + record(23, bytes(64))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda h: alert(INTERNAL_ERROR), "internal_error"),
        (lambda h: choose(h, AES_CCM, X25519MLKEM768, os.urandom(32)), "key share is not valid"),
        (lambda h: choose(h, AES_CCM, 0x11EB, os.urandom(1153)), "does not match"),
        (lambda h: choose(h, 0xC02F, X25519MLKEM768, os.urandom(1120)), "does not match"),
        (with_other_session, "does not match"),
        (lambda h: record(22, h.answer(AES_CCM, TLS13)), "does not match"),
        (
            lambda h: record(22, h.answer(AES_CCM, {**TLS13, 51: b"\x11\xec"}, random=RETRY)),
            "valid",
        ),
        (lambda h: choose(h, AES_GCM, X25519MLKEM768, os.urandom(1120)), "but then it hung up"),
        (with_another_secret, "different secrets"),
        (lambda h: with_another_secret(h, AES_CCM), "different secrets"),
    ],
)
def test_a_hybrid_that_does_not_work_is_not_post_quantum(pq, backend, reply, reason):
    def answer(hello):
        if CLASSICAL_OFFERS["classical groups"](hello):
            return choose(hello, AES_GCM, X25519, os.urandom(32))
        return reply(hello) if hello.groups == [X25519MLKEM768] else None

    with in_front_of(backend, answer) as address:
        found = pq.json("tls probe", address, status=1)
        text = pq("tls probe", address, status=1)
    assert (found["verdict"], found["post_quantum"]) == ("unknown", False)
    assert found["hybrid_groups"] == []
    assert reason in found["unanswered"][0]["reason"]
    assert b"post quantum: unknown\n" in text.stdout
    assert b"unknown whether" in text.stderr


@pytest.mark.parametrize(
    ("groups", "verdict"), [("X25519", "fail"), ("X25519MLKEM768/X25519", "unknown")]
)
def test_a_server_that_hangs_up_on_each_post_quantum_group(pq, tmp_path, groups, verdict):
    options = f"-cert {servers.make_certificate(tmp_path, key='ed25519')} -groups {groups}"
    with (
        servers.s_server(options, "3.5") as backend,
        in_front_of(backend, lambda hello: b"" if len(hello.groups) == 1 else None) as address,
    ):
        assert pq.json("tls probe", address, status=1)["verdict"] == verdict


def test_a_swallowed_offer_does_not_hide_the_rest(pq, backend):
    def serve(client):
        hello = Hello(client)
        if hello.version == 0x0302:
            servers.until_closed(client)
        else:
            servers.relay(client, backend, hello.raw)

    with mock(serve) as address:
        found = pq.json("tls probe --timeout 12", address)
    assert (found["post_quantum"], found["classical"]) == (True, None)
    assert found["unanswered"] == [{"offer": "TLSv1.1", "reason": "timed out"}]


def endless(start, more, pause=0.0):
    def serve(client):
        for piece in itertools.chain([start], itertools.repeat(more)):
            client.sendall(piece)
            time.sleep(pause)

    return serve


@pytest.mark.parametrize(
    ("option", "start"),
    [
        ("", b""),
        ("", b"\x16\x03\x03\x3f\xff"),
        ("--starttls smtp", b"220 "),
        ("--starttls imap", b"* OK "),
        ("--starttls pop3", b"+OK "),
        ("--starttls mysql", b"\xff\xff\x00\x00"),
        ("--starttls ldap", b"\x30\x82\xff\xff"),
    ],
)
def test_a_server_that_drips_bytes_times_out(pq, option, start):
    serve = endless(start, b"x", pause=0.05) if start else servers.until_closed
    with mock(serve) as address:
        found = pq.json(f"tls probe --timeout 0.3 {option}", address, status=1, timeout=60)
    assert "timed out" in found["error"]
    assert (found["verdict"], found["post_quantum"]) == ("unknown", False)


@pytest.mark.parametrize(
    ("option", "start", "more"),
    [
        ("", b"", record(22, b"")),
        ("", b"", record(20, b"\x01")),
        ("", b"", alert(112, level=1)),
        ("", record(22, b"\x02\xff\xff\xff"), record(22, bytes(100))),
        ("--starttls smtp", b"220 ", b"x"),
        ("--starttls smtp", b"", b"220-more\r\n"),
        ("--starttls imap", b"* OK\r\n", b"* more\r\n"),
        ("--starttls pop3", b"+OK", b"x"),
    ],
)
def test_a_flood_is_cut_short(pq, option, start, more):
    with mock(endless(start, more * 1000)) as address:
        assert " KiB" in pq.fails(1, f"tls probe --timeout 600 {option}", address, timeout=60)


@pytest.mark.parametrize("option", ["", "--starttls smtp", "--starttls postgres"])
def test_what_a_server_says_stays_text(pq, option):
    with mock(servers.says(b"554 \x1b[2J\r\x07\xe2\x80\xae\xff" + b"x" * 5000 + b"\n")) as address:
        message = pq.fails(1, f"tls probe {option}", address)
    assert r'"554 \x1b[2J\r\x07\xe2\x80\xae\xffxxx' in message
    assert message.isascii() and message[:-1].isprintable() and len(message) < 300


def test_damaged_answers_never_crash_it_or_pass(pq):
    chance = random.Random(12)

    def serve(client):
        hello = Hello(client)
        reply = bytearray(choose(hello, AES_GCM, (hello.groups or [X25519])[0], bytes(32)))
        for _ in range(chance.randint(1, 3)):
            reply[chance.randrange(3, len(reply))] = chance.choice([0, 1, 3, 0x7F, 0xFF])
        client.sendall(reply)

    with mock(serve) as address:
        for _ in range(10):
            assert pq.json("tls probe", address, status=1)["post_quantum"] is False
