"""Keys and signatures, to and from ssh-keygen."""

import base64
import hashlib
from pathlib import Path

import pytest

COMPOSITE = "MLDSA44-Ed25519-SHA512"
TYPES = {
    "Ed25519": "ed25519",
    "ECDSA-P256-SHA256": "ecdsa -b 256",
    "ECDSA-P384-SHA384": "ecdsa -b 384",
    "RSA-PKCS15-SHA256": "rsa -b 2048",
    COMPOSITE: "mldsa44-ed25519",
}


@pytest.fixture(params=TYPES)
def algorithm(request):
    return request.param


@pytest.fixture
def peer(request, algorithm):
    return request.getfixturevalue("new_ssh_keygen" if algorithm == COMPOSITE else "ssh_keygen")


def pack(*strings):
    return b"".join(len(string).to_bytes(4) + string for string in strings)


def unpack(data):
    while data:
        end = 4 + int.from_bytes(data[:4])
        yield data[4:end]
        data = data[end:]


def words(line):
    return line.split()[:2]


def test_their_keys_load_and_are_written_alike(pq, peer, algorithm, password):
    peer(f"-t {TYPES[algorithm]} -f id -a 1 -N {password} -C", "a comment")
    found = pq.inspect("id --password-env P")
    assert (found["algorithm"], found["encrypted"]) == (algorithm, True)
    assert pq.fingerprint("id.pub") == found["fingerprint"]
    assert words(pq("convert id.pub --format openssh")) == words(Path("id.pub").read_bytes())
    peer(f"-p -f id -P {password} -N", "")
    assert pq.fingerprint("id") == found["fingerprint"]


def test_our_keys_load_there(pq, peer, algorithm, password):
    pq(f"keygen {algorithm} --format openssh -o plain")
    pq("convert plain --format openssh --new-password-env P -o locked")
    line = pq("pubkey plain --format openssh")
    assert words(peer("-y -f plain")) == words(peer(f"-y -f locked -P {password}")) == words(line)
    assert peer.run("-y -f locked -P wrong", check=False).returncode != 0


def test_signatures_go_both_ways(pq, peer, algorithm):
    """ssh-keygen signs a frame around the message's hash (its PROTOCOL.sshsig)."""
    pq(f"keygen {algorithm} --format openssh -o id")
    line = pq("pubkey id --format openssh")
    Path("id.pub").write_bytes(line)
    name, blob = line.split()[0], base64.b64decode(line.split()[1])
    about = (b"file", b"", b"sha512")
    frame = b"SSHSIG" + pack(*about, hashlib.sha512(b"hello").digest())
    width = {"ECDSA-P256-SHA256": 32, "ECDSA-P384-SHA384": 48}.get(algorithm)
    form = f"--signature-format {'p1363' if width else 'der'}"

    ours = pq(f"sign -k id {form}", input=frame)
    if width:
        ours = pack(b"\0" + ours[:width], b"\0" + ours[width:])
    scheme = b"rsa-sha2-256" if name == b"ssh-rsa" else name
    body = base64.encodebytes(b"SSHSIG\0\0\0\1" + pack(blob, *about, pack(scheme, ours)))
    Path("ours").write_bytes(
        b"-----BEGIN SSH SIGNATURE-----\n%s-----END SSH SIGNATURE-----\n" % body
    )
    Path("signers").write_bytes(b"us " + line)
    peer("-Y verify -f signers -I us -n file -s ours", input=b"hello")

    armoured = peer("-Y sign -f id -n file", input=b"hello")
    if name == b"ssh-rsa":
        # It signs files with RSA only over SHA-512, but certificates as it is told.
        peer("-s id -t rsa-sha2-256 -I us id.pub")
        certificate = base64.b64decode(Path("id-cert.pub").read_bytes().split()[1])
        start = certificate.rindex(pack(scheme))
        frame, signature = certificate[: start - 4], certificate[start:]
    else:
        *_, signature = unpack(base64.b64decode(b"".join(armoured.splitlines()[1:-1]))[10:])
    _, theirs = unpack(signature)
    if width:
        theirs = b"".join(int.from_bytes(number).to_bytes(width) for number in unpack(theirs))
    Path("theirs").write_bytes(theirs)
    pq(f"verify -k id.pub -s theirs {form}", input=frame)


def test_every_cipher_is_read(pq, ssh_keygen, password):
    ciphers = [f"aes{bits}-{mode}" for bits in [128, 192, 256] for mode in ["ctr", "cbc"]]
    ciphers += [f"{name}@openssh.com" for name in ["aes128-gcm", "aes256-gcm", "chacha20-poly1305"]]
    for cipher in [*ciphers, "3des-cbc"]:
        ssh_keygen(f"-t ed25519 -f {cipher} -a 1 -Z {cipher} -N {password}")
        assert pq.fingerprint(f"{cipher} --password-env P") == pq.fingerprint(f"{cipher}.pub")
        assert "wrong" in pq.refusal(f"pubkey {cipher} --password-env W", 1, env={"W": "x"})


def test_the_composite_is_read_under_its_final_name(pq):
    line = pq("pubkey --format openssh", input=pq(f"keygen {COMPOSITE}"))
    _, key = unpack(base64.b64decode(line.split()[1]))
    name = b"ssh-mldsa44-ed25519"
    assert pq("convert --format raw", input=name + b" " + base64.b64encode(pack(name, key))) == key


def test_what_cannot_be_used_is_named(pq, ssh_keygen, password):
    ssh_keygen(f"-t ecdsa -b 521 -f p521 -a 1 -N {password}")
    ssh_keygen("-t ed25519 -f id -N", "")
    ssh_keygen("-s id -I us id.pub")
    Path("rfc4716").write_bytes(ssh_keygen("-e -f id.pub"))
    for line, expected in [
        ("pubkey p521", "P-521"),
        ("pubkey p521.pub", "P-521"),
        ("pubkey id-cert.pub", "SSH certificate"),
        ("pubkey rfc4716", "ssh-keygen -i"),
        ("sign -k id.pub message", "this is a public key"),
        ("seal -k id.pub message", "Ed25519 is a signature"),
        ("keygen X-Wing --format openssh", "OpenSSH has no X-Wing"),
    ]:
        assert expected in pq.refusal(line)


def test_only_a_bare_line_is_replaced_by_its_key(pq):
    line = pq("pubkey --format openssh", input=pq("keygen Ed25519"))
    for text in [b"restrict " + line, line + b"# Ann's\n"]:
        Path("keys").write_bytes(text)
        assert "would lose" in pq.refusal("convert keys -o keys --force")
    Path("keys").write_bytes(line)
    pq("convert keys -o keys --force")
    assert Path("keys").read_bytes() == pq("convert", input=line)
