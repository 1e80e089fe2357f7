"""A worker for pqhybrid or for `cryptography`, as the argument says. See worker.h for requests."""

import functools
import itertools
import sys
import threading
from collections.abc import Callable
from typing import Any

import pqhybrid
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, mlkem, x25519

Steps = dict[str, Callable[[], object]]
MESSAGE = bytes(64)
next_message = itertools.cycle(index.to_bytes(64, "big") for index in range(1000)).__next__


def ours(name: str) -> Steps:
    if name == "ABE":
        authority, master = pqhybrid.abe.setup()
        holder = master.issue({"a": "1"})
        sealed = authority.encrypt("a: 1", MESSAGE)
        return {"decrypt": lambda: holder.decrypt(sealed)}
    if pqhybrid.algorithm(name).kind == "kem":
        dk = pqhybrid.DecapsulationKey.generate(name)
        ek = dk.public_key()
        raw, ciphertext = ek.to_raw(), ek.encapsulate().ciphertext
        return {
            "keygen": lambda: pqhybrid.DecapsulationKey.generate(name).public_key().to_raw(),
            "encapsulate": lambda: ek.encapsulate(),
            "encapsulate-fresh": lambda: pqhybrid.EncapsulationKey.from_raw(
                name, raw
            ).encapsulate(),
            "decapsulate": lambda: dk.decapsulate(ciphertext),
        }
    sk = pqhybrid.SigningKey.generate(name)
    vk = sk.public_key()
    raw, signature = vk.to_raw(), sk.sign(MESSAGE)
    return {
        "sign": lambda: sk.sign(next_message()),
        "verify": lambda: vk.verify(MESSAGE, signature),
        "verify-fresh": lambda: pqhybrid.VerifyingKey.from_raw(name, raw).verify(
            MESSAGE, signature
        ),
    }


def pyca_ml_kem(private: Any, public: Any) -> Steps:
    dk = private.generate()
    ek = dk.public_key()
    raw, (_, ciphertext) = ek.public_bytes_raw(), ek.encapsulate()
    return {
        "keygen": lambda: private.generate().public_key().public_bytes_raw(),
        "encapsulate": lambda: ek.encapsulate(),
        "encapsulate-fresh": lambda: public.from_public_bytes(raw).encapsulate(),
        "decapsulate": lambda: dk.decapsulate(ciphertext),
    }


def pyca_x25519() -> Steps:
    key = x25519.X25519PrivateKey.generate()
    public, parse = key.public_key(), x25519.X25519PublicKey.from_public_bytes
    raw = public.public_bytes_raw()

    def encapsulate(peer: x25519.X25519PublicKey) -> object:
        ephemeral = x25519.X25519PrivateKey.generate()
        return ephemeral.exchange(peer), ephemeral.public_key().public_bytes_raw()

    return {
        "keygen": lambda: x25519.X25519PrivateKey.generate().public_key().public_bytes_raw(),
        "encapsulate": lambda: encapsulate(public),
        "encapsulate-fresh": lambda: encapsulate(parse(raw)),
        "decapsulate": lambda: key.exchange(parse(raw)),
    }


def pyca_signature(key: Any, parse: Callable[[bytes], Any] | None, *scheme: object) -> Steps:
    public, signature = key.public_key(), key.sign(MESSAGE, *scheme)
    steps: Steps = {
        "sign": lambda: key.sign(next_message(), *scheme),
        "verify": lambda: public.verify(signature, MESSAGE, *scheme),
    }
    if parse:
        raw = public.public_bytes_raw()
        steps["verify-fresh"] = lambda: parse(raw).verify(signature, MESSAGE)
    return steps


def pyca(name: str) -> Steps:
    match name:
        case "ML-KEM-768":
            return pyca_ml_kem(mlkem.MLKEM768PrivateKey, mlkem.MLKEM768PublicKey)
        case "ML-KEM-1024":
            return pyca_ml_kem(mlkem.MLKEM1024PrivateKey, mlkem.MLKEM1024PublicKey)
        case "X25519":
            return pyca_x25519()
        case "ML-DSA-44" | "ML-DSA-65" | "ML-DSA-87":
            private, public = (
                getattr(mldsa, f"MLDSA{name[-2:]}{half}Key") for half in ("Private", "Public")
            )
            return pyca_signature(private.generate(), public.from_public_bytes)
        case "Ed25519":
            return pyca_signature(
                ed25519.Ed25519PrivateKey.generate(), ed25519.Ed25519PublicKey.from_public_bytes
            )
        case "ECDSA-P256-SHA256":
            return pyca_signature(
                ec.generate_private_key(ec.SECP256R1()), None, ec.ECDSA(hashes.SHA256())
            )
        case "ECDSA-P384-SHA384":
            return pyca_signature(
                ec.generate_private_key(ec.SECP384R1()), None, ec.ECDSA(hashes.SHA384())
            )
    return {}


def repeat(steps: list[Callable[[], object]], count: int) -> None:
    for step in steps * count:
        step()


def main() -> None:
    prepare = functools.cache({"pqhybrid": ours, "cryptography": pyca}[sys.argv[1]])
    for line in sys.stdin:
        request, count = line.split()
        algorithms, operation, *rest = request.split("/")
        halves = [prepare(half) for half in algorithms.split("+")]
        if not all(operation in half for half in halves):
            print("unsupported", flush=True)
            continue
        threads = int(rest[0]) if rest else 1
        share = ([half[operation] for half in halves], -(-int(count) // threads))
        others = [threading.Thread(target=repeat, args=share) for _ in range(threads - 1)]
        for other in others:
            other.start()
        repeat(*share)
        for other in others:
            other.join()
        print("ok", flush=True)


if __name__ == "__main__":
    main()
