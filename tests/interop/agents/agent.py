"""The Python side of crossing.py, which describes the protocol."""

import sys

import pqhybrid
from pqhybrid import abe, hpke

PASSWORD = b"password"
CLASSES = {
    "kem": (pqhybrid.DecapsulationKey, pqhybrid.EncapsulationKey),
    "signature": (pqhybrid.SigningKey, pqhybrid.VerifyingKey),
    "agreement": (pqhybrid.AgreementKey, pqhybrid.AgreementPublicKey),
}


def classes(name):
    return CLASSES[pqhybrid.algorithm(name.decode()).kind]


def load(key_class, name, form, data):
    if form == b"raw":
        return key_class.from_raw(name.decode(), data)
    return key_class.parse(data, PASSWORD) if form == b"encrypted" else key_class.parse(data)


def export(key, form):
    if form == b"encrypted":
        return key.to_encrypted_pem(PASSWORD)
    return getattr(key, f"to_{form.decode()}")()


def feed(stream, message):
    for start in range(0, len(message), 1000):
        stream.update(message[start : start + 1000])
    return stream


class Agent:
    def list(self):
        return [
            f"{a.name} {a.kind} {a.post_quantum:d}{a.hybrid:d}{a.tls_only:d}{a.takes_context:d}"
            f"{a.can_stream:d} {a.public_key_len}".encode()
            for a in pqhybrid.algorithms()
        ]

    def generate(self, name):
        self.own = classes(name)[0].generate(name.decode())

    def import_private(self, name, form, data):
        self.own = load(classes(name)[0], name, form, data)

    def import_public(self, name, form, data):
        self.peer = load(classes(name)[1], name, form, data)

    def export_private(self, form):
        return [export(self.own, form)]

    def export_public(self, form):
        return [export(self.own.public_key(), form)]

    def export_peer(self, form):
        return [export(self.peer, form)]

    def sign(self, message, context):
        return [self.own.sign(message, context)]

    def sign_stream(self, message, context):
        return [feed(self.own.signer(context), message).finish()]

    def verify(self, message, signature, context):
        self.peer.verify(message, signature, context)

    def verify_stream(self, message, signature, context):
        feed(self.peer.verifier(context), message).verify(signature)

    def encapsulate(self):
        return self.peer.encapsulate()

    def decapsulate(self, ciphertext):
        return [self.own.decapsulate(ciphertext)]

    def agree(self):
        return [self.own.agree(self.peer)]

    def hpke_seal(self, plaintext, info, aad):
        return [hpke.seal(self.peer, plaintext, info=info, aad=aad)]

    def hpke_open(self, sealed, info, aad):
        return [hpke.open(self.own, sealed, info=info, aad=aad)]

    def abe_setup(self):
        return [key.to_bytes() for key in abe.setup()]

    def abe_issue(self, master, label, value):
        return [abe.MasterKey.from_bytes(master).issue({label: value}).to_bytes()]

    def abe_encrypt(self, public, policy, plaintext):
        return [abe.PublicKey.from_bytes(public).encrypt(policy.decode(), plaintext)]

    def abe_decrypt(self, key, ciphertext):
        return [abe.AttributeKey.from_bytes(key).decrypt(ciphertext)]


agent = Agent()
for line in sys.stdin:
    command, *fields = line.split()
    try:
        results = getattr(agent, command)(*(bytes.fromhex(field[1:]) for field in fields))
        print("ok", *(f"x{result.hex()}" for result in results or []), flush=True)
    except pqhybrid.Error as error:
        print("error", error, flush=True)
