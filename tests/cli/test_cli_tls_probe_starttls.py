"""`tls probe --starttls`, and ports that are probed in the wrong protocol."""

import pytest
from cli import probe_servers as servers
from cli.probe_servers import HYBRIDS, mock, says, sized


def mysql_greeting(capabilities):
    packet = b"\x0a8.4.0\x00" + bytes(13) + capabilities.to_bytes(2, "little") + bytes(40)
    return len(packet).to_bytes(4, "little") + packet


def ldap_response(result, message=b"", number=1, length=b"", width=1):
    response = b"\x0a\x01" + bytes([result]) + b"\x04\x00\x04" + sized(1, message)
    body = b"\x02\x01" + bytes([number]) + b"\x78" + length + sized(width, response)
    return b"\x30" + length + sized(width, body)


LDAP_REQUEST = bytes.fromhex("301d02010177188016") + b"1.3.6.1.4.1.1466.20037"
MYSQL_REQUEST = bytes.fromhex("20000001 008a0000 00000001 21") + bytes(23)
# What the server says and what it then expects, by turns.
DIALOGUES = {
    "smtp": [
        b"220-one\r\n220 two\r\n",
        b"EHLO [127.0.0.1]\r\n",
        b"250-mock\r\n250-starttls\r\n250 SIZE\r\n",
        b"STARTTLS\r\n",
        b"220\r\n",
    ],
    "imap": [b"* OK mock\r\n", b"a STARTTLS\r\n", b"* CAPABILITY IMAP4rev1\r\na ok go\r\n"],
    "pop3": [b"+OK mock\n", b"STLS\r\n", b"+OK\n"],
    "postgres": [b"", bytes.fromhex("00000008 04d2162f"), b"S"],
    "mysql": [mysql_greeting(0x0800), MYSQL_REQUEST],
    # With lengths as Active Directory writes them.
    "ldap": [b"", LDAP_REQUEST, ldap_response(0, length=b"\x84", width=4)],
}


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with servers.hybrid_only(tmp_path_factory.mktemp("backend")) as address:
        yield address


def speaks(protocol, backend, extra=b"", bytewise=False):
    turns = DIALOGUES[protocol]

    def serve(client):
        for index, turn in enumerate(turns):
            if index % 2:
                if client.recv(len(turn)) != turn:
                    return
            elif bytewise:
                for byte in turn:
                    client.sendall(bytes([byte]))
            else:
                client.sendall(turn + (extra if index >= len(turns) - 2 else b""))
        servers.relay(client, backend)

    return serve


@pytest.mark.parametrize("bytewise", [False, True])
@pytest.mark.parametrize("protocol", DIALOGUES)
def test_each_protocol_leads_to_the_handshake(pq, backend, protocol, bytewise):
    with mock(speaks(protocol, backend, bytewise=bytewise)) as address:
        found = pq.json("tls probe --require-pq --starttls", protocol.upper(), address)
    assert (found["hybrid_groups"], found["classical"]) == (HYBRIDS[:1], False)


@pytest.mark.parametrize("protocol", DIALOGUES)
def test_bytes_left_over_are_an_error(pq, backend, protocol):
    with mock(speaks(protocol, backend, extra=servers.alert(servers.HANDSHAKE_FAILURE))) as address:
        assert "left bytes over" in pq.fails(1, "tls probe --starttls", protocol, address)


@pytest.mark.parametrize("protocol", DIALOGUES)
def test_the_right_protocol_is_named(pq, backend, protocol):
    greets = bool(DIALOGUES[protocol][0])
    with mock(speaks(protocol, backend)) as address:
        assert f"use --starttls {protocol}\n" in pq.fails(1, "tls probe", address)
        for other in DIALOGUES.keys() - {protocol} if greets else []:
            assert f"use --starttls {protocol}\n" in pq.fails(
                1, "tls probe --starttls", other, address
            )


@pytest.mark.parametrize("protocol", ["smtp", "postgres", "ldap"])
def test_a_port_that_needs_no_starttls(pq, backend, protocol):
    message = pq.fails(1, "tls probe --timeout 2 --starttls", protocol, backend)
    assert "leave out --starttls" in message


def test_ftp_is_not_taken_for_smtp(pq):
    with mock(says(b"220 (vsFTPd 3.0.3)\r\n")) as address:
        assert 'it said "220 (vsFTPd 3.0.3)"' in pq.fails(1, "tls probe", address)


@pytest.mark.parametrize(
    ("protocol", "replies", "reason"),
    [
        ("smtp", [b"554 go away\r\n"], "554 go away"),
        ("smtp", [b"220 a\r\n", b"250-a\r\n250 SIZE\r\n"], "does not list STARTTLS"),
        ("smtp", [b"220 a\r\n", b"250-a\r\n250 STARTTLS\r\n", b"454 no TLS\r\n"], "454 no TLS"),
        ("imap", [b"* PREAUTH welcome\r\n"], "PREAUTH"),
        ("imap", [b"* OK\r\n", b"a BAD no TLS\r\n"], "BAD no TLS"),
        ("pop3", [b"+OK\r\n", b"-ERR no TLS\r\n"], "-ERR no TLS"),
        ("postgres", [b"", b"N"], "`ssl` is off"),
        ("mysql", [mysql_greeting(0xF7FF)], "no TLS set up"),
        ("mysql", [b"\x0a\x00\x00\x00\xff\x69\x04blocked"], "blocked"),
        ("ldap", [b"", ldap_response(2, b"unsupported")], "unsupported"),
        ("ldap", [b"", ldap_response(0, b"closing", number=0)], "closing"),
    ],
)
def test_a_server_that_will_not_start_tls(pq, protocol, replies, reason):
    with mock(says(*replies)) as address:
        error = pq.json("tls probe --starttls", protocol, address, status=1)["error"]
    assert "will not start TLS" in error and reason in error


@pytest.mark.parametrize(
    ("protocol", "replies"),
    [
        ("smtp", [b"2200\r\n"]),
        ("postgres", [b"", b"NOTICE AUTH\r\n"]),
        ("mysql", [b"\x00\x00\x00\x00"]),
        ("mysql", [b"\x03\x00\x00\x00\x0a8\x00"]),
        ("ldap", [b"", b"\x30\x84\xff\xff\xff\xff"]),
        ("ldap", [b"", b"\x30\x80"]),
        ("ldap", [b"", b"\x30\x02\x02\x7f"]),
    ],
)
def test_a_malformed_reply(pq, protocol, replies):
    with mock(says(*replies)) as address:
        assert "does not speak" in pq.fails(1, "tls probe --starttls", protocol, address)


def test_a_server_that_agrees_and_stays_in_plain_text(pq):
    with mock(says(b"+OK\r\n", b"+OK\r\n", b"-ERR what?\r\n")) as address:
        assert "went on in plain text" in pq.fails(1, "tls probe --starttls pop3", address)


def test_a_server_that_gets_busy_has_refused_nothing(pq, backend):
    clients = []

    def serve(client):
        clients.append(client)
        (says(b"421 busy\r\n") if len(clients) == 2 else speaks("smtp", backend))(client)

    with mock(serve) as address:
        found = pq.json("tls probe --require-pq --starttls smtp", address, status=1)
    assert found["unanswered"] == [{"offer": "classical groups", "reason": 'it said "421 busy"'}]


@pytest.mark.parametrize("option", ["", "--starttls postgres", "--starttls smtp"])
def test_ssh_is_named(pq, option):
    # Its first byte is also PostgreSQL's yes.
    with mock(says(b"SSH-2.0-OpenSSH_9.2p1 Debian-2+deb12u7\r\n")) as address:
        assert "it speaks SSH" in pq.fails(1, f"tls probe {option}", address)
