"""With the file of `tls config`, OpenSSL never does worse than with no file."""

import re

import pytest
import support
from services import wire
from services.recipes import HYBRID, STOCK

each_version = pytest.mark.parametrize("version", ["system", "3.3", "3.5", "4.0"])

# The options of an OpenSSL 4.0 peer. As a client, it sends a key share for its first group.
PEERS = [
    "",
    f"-groups {HYBRID}",
    f"-groups X25519:{HYBRID}",
    f"-groups P-256:{HYBRID}",
    f"-groups *X25519:*{HYBRID}",
    "-groups X25519:SecP256r1MLKEM768",
    "-groups X25519:SecP384r1MLKEM1024",
    "-groups X25519:curveSM2MLKEM768",
    "-groups X25519",
    "-groups P-384:X25519",
    "-groups P-384:X448:P-521",
    "-groups brainpoolP256r1tls13:P-384:P-521:X448",
    "-groups curveSM2",
    "-groups ffdhe2048",
    "-groups ffdhe4096",
    "-tls1_2",
]
# An error left on the queue makes the thread's next read fail, on whichever connection.
QUEUED_ERROR = """
import ctypes, ssl
ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
print(ctypes.CDLL("libcrypto.so.3").ERR_peek_error())
"""


def is_worse(ours, stock):
    """Each is the list of groups that the server named, and empty after a failure."""
    is_post_quantum = bool(ours) and "MLKEM" in ours[-1]
    return bool(stock) and not is_post_quantum and ours[-1:] != stock[-1:]


def as_server(machine, version, env):
    with wire.s_server(machine, version, env=env) as port:
        return {peer: wire.s_client(port, "4.0", *peer.split())[0] for peer in PEERS}


def setbacks(ours, stock):
    assert sum(map(bool, stock.values())) > len(PEERS) / 2
    return {peer: (ours[peer], stock[peer]) for peer in PEERS if is_worse(ours[peer], stock[peer])}


@each_version
def test_as_a_server(machine, version):
    ours = as_server(machine, version, {"OPENSSL_CONF": machine.config})
    assert setbacks(ours, as_server(machine, version, STOCK)) == {}
    assert ours[""] == [HYBRID]
    asks_again = version in ["3.5", "4.0"]
    assert ours[f"-groups X25519:{HYBRID}"] == ([HYBRID, HYBRID] if asks_again else ["X25519"])


@each_version
def test_as_a_client(machine, version):
    ours, stock = {}, {}
    for peer in PEERS:
        with wire.s_server(machine, "4.0", *peer.split()) as port:
            ours[peer] = wire.s_client(port, version, env={"OPENSSL_CONF": machine.config})[0]
            stock[peer] = wire.s_client(port, version)[0]
    assert setbacks(ours, stock) == {}
    assert ours[""] == [HYBRID]
    if version in ["3.5", "4.0"]:
        assert ours["-groups X25519"] == ["X25519"], "no extra round trip"


def test_one_plain_list_of_groups_would_be_worse(machine):
    machine.config.write_text(re.sub(r"(?m)^1\.Groups.*", "", machine.config.read_text()))
    plain = as_server(machine, "3.5", {"OPENSSL_CONF": machine.config})
    assert f"-groups X25519:{HYBRID}" in setbacks(plain, as_server(machine, "3.5", STOCK))


def test_the_line_that_3_0_skips_leaves_no_error_behind(machine, old_openssl):
    def queued_error():
        python = support.program("/usr/bin/python3")
        return support.run(python, "-c", QUEUED_ERROR, env={"OPENSSL_CONF": machine.config}).stdout

    assert queued_error() == "0\n"
    plain = f"1.Groups = *{HYBRID}/X25519"
    machine.config.write_text(re.sub(r"(?m)^1\.Groups.*", plain, machine.config.read_text()))
    assert queued_error() != "0\n"
