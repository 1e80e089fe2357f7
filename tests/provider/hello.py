"""Just enough of TLS 1.3's first flight to put a chosen key share in front of a peer."""

import hashlib
import hmac
import socket
import struct

ALERT, HANDSHAKE = 21, 22
GROUPS, SIGNATURES, CERTIFICATE_SIGNATURES, KEY_SHARE = 10, 13, 50, 51
AES_128_GCM_SHA256 = b"\x13\x01"


def u16(number):
    return number.to_bytes(2, "big")


def sized(width, data):
    return len(data).to_bytes(width, "big") + data


def extension(kind, data):
    return u16(kind) + sized(2, data)


def client_hello(group, share):
    extensions = (
        extension(43, sized(1, b"\x03\x04"))
        + extension(SIGNATURES, sized(2, b"\x04\x03"))
        + extension(GROUPS, sized(2, u16(group)))
        + extension(KEY_SHARE, sized(2, u16(group) + sized(2, share)))
    )
    fields = sized(1, b"") + sized(2, AES_128_GCM_SHA256) + sized(1, b"\0") + sized(2, extensions)
    return b"\x01" + sized(3, b"\x03\x03" + bytes(32) + fields)


def server_hello(answering, group, share):
    session_id = answering[38 : 39 + answering[38]]
    extensions = extension(43, b"\x03\x04") + extension(KEY_SHARE, u16(group) + sized(2, share))
    fields = session_id + AES_128_GCM_SHA256 + b"\0" + sized(2, extensions)
    return b"\x02" + sized(3, b"\x03\x03" + bytes(32) + fields)


def take(width, data):
    end = width + int.from_bytes(data[:width], "big")
    return data[width:end], data[end:]


def split(hello):
    """Either kind of hello, as its leading fields and its extensions by type."""
    _, rest = take(1, hello[38:])
    rest = take(1, take(2, rest)[1])[1] if hello[0] == 1 else rest[3:]
    fields, rest, extensions = hello[4 : -len(rest)], rest[2:], {}
    while rest:
        kind = int.from_bytes(rest[:2], "big")
        extensions[kind], rest = take(2, rest[2:])
    return fields, extensions


def without(hello, unwanted):
    fields, extensions = split(hello)
    del extensions[unwanted]
    rest = b"".join(extension(*item) for item in extensions.items())
    return hello[:1] + sized(3, fields + sized(2, rest))


def numbers(hello, kind):
    """A ClientHello's list of groups or of signature schemes."""
    return [number for (number,) in struct.iter_unpack(">H", split(hello)[1][kind][2:])]


def key_share(hello):
    """The group and bytes of the first key share in either kind of hello."""
    entry = split(hello)[1][KEY_SHARE][2 if hello[0] == 1 else 0 :]
    return int.from_bytes(entry[:2], "big"), take(2, entry[2:])[0]


def send(connection, hello):
    connection.sendall(bytes([HANDSHAKE, 3, 3]) + sized(2, hello))


def receive(connection):
    """The type and content of the next record."""
    header = connection.recv(5, socket.MSG_WAITALL)
    assert len(header) == 5, "the peer hung up without a record"
    return header[0], connection.recv(int.from_bytes(header[3:], "big"), socket.MSG_WAITALL)


def ask(port, hello):
    with socket.create_connection(("127.0.0.1", port)) as connection:
        send(connection, hello)
        return receive(connection)


def server_handshake_secret(shared_secret, transcript):
    """RFC 8446, section 7.1, with SHA-256 and no pre-shared key."""

    def derive(secret, label, messages):
        info = u16(32) + sized(1, b"tls13 " + label) + sized(1, hashlib.sha256(messages).digest())
        return hmac.digest(secret, info + b"\x01", "sha256")

    early = hmac.digest(bytes(32), bytes(32), "sha256")
    handshake = hmac.digest(derive(early, b"derived", b""), shared_secret, "sha256")
    return derive(handshake, b"s hs traffic", transcript)
