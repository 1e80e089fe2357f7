"""What `make demo` shows. The one argument is the folder of the built C and Go programs."""

import os
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import pqhybrid
from programs import Mismatch, Program, expect, in_each_language

MESSAGE, FORGERY = b"Pay 10 to Alice", b"Pay 99 to Alice"

CLASSICAL = """
[signature]
use = "ECDSA-P256-SHA256"
[encryption]
use = "DHKEM-X25519"
"""
HYBRID = """
[signature]
use = "MLDSA65-Ed25519-SHA512"
accept = ["ECDSA-P256-SHA256"]
[encryption]
use = "X-Wing"
accept = ["DHKEM-X25519"]
"""
POST_QUANTUM_ONLY = """
require_post_quantum = true
[signature]
use = "MLDSA65-Ed25519-SHA512"
[encryption]
use = "X-Wing"
"""


def size(path: str) -> int:
    return Path(path).stat().st_size


def exchange_keys(programs: list[Program], name: str) -> None:
    print(f"\n  Key exchange with {name}")
    for owner in programs:
        owner.run("generate", name, f"{name}.{owner}.key", f"{name}.{owner}.pub")
    for sender, owner in permutations(programs, 2):
        ciphertext = f"{name}.{sender}.{owner}.ct"
        sent = sender.run("encapsulate", f"{name}.{owner}.pub", ciphertext)
        received = owner.run("decapsulate", f"{name}.{owner}.key", ciphertext)
        expect(bool(sent) and sent == received, f"{sender} and {owner} differ on {name}")
        print(f"    {sender:6} -> {owner:6}  both hold the secret {sent[:6].hex()}...")
    public_len = pqhybrid.algorithm(name).public_key_len
    print(f"    Bytes: public key {public_len}, ciphertext {size(ciphertext)}, secret {len(sent)}")


def check_signatures(programs: list[Program], name: str) -> None:
    print(f"\n  Signatures with {name}")
    for signer in programs:
        private, public, signature = (f"{name}.{signer}.{end}" for end in ("key", "pub", "sig"))
        signer.run("generate", name, private, public)
        Path(signature).write_bytes(signer.run("sign", private, "message"))
        first, second = (program for program in programs if program is not signer)
        for verifier in (first, second):
            verifier.run("verify", public, "message", signature)
            verifier.refuse("verify", public, "forgery", signature)
        print(f"    {signer:6} signs; {first} and {second} accept it, and refuse a changed message")
    public_len = pqhybrid.algorithm(name).public_key_len
    print(f"    Bytes: public key {public_len}, signature {size(signature)}")


def set_policy(text: str) -> pqhybrid.Policy:
    Path("policy.toml").write_text(text)
    print(text.replace("\n", "\n      | ").removesuffix("      | "))
    return pqhybrid.Policy.parse(text)


def sign_and_seal(services: list[Program], age: str) -> None:
    for service in services:
        Path(f"{age}.{service}.sig").write_bytes(service.run("sign", "message"))
        Path(f"{age}.{service}.sealed").write_bytes(service.run("seal", "message"))


def all_verify(services: list[Program], age: str, name: str) -> None:
    for reader in services:
        for writer in services:
            matched = reader.run("verify", "message", f"{age}.{writer}.sig").decode().strip()
            expect(matched == name, f"{reader} matched a key of {matched}, not of {name}")
    length = size(f"{age}.C.sig")
    print(f"    All three verify each other's {age} signatures: {name}, {length} bytes")


def all_open(services: list[Program], age: str) -> None:
    for reader in services:
        for writer in services:
            opened = reader.run("open", f"{age}.{writer}.sealed")
            expect(opened == MESSAGE, f"{reader} misread the {age} data of {writer}")
    print(f"    All three open each other's {age} data: {size(f'{age}.C.sealed')} bytes sealed")


def migrate(services: list[Program]) -> None:
    ring_file = Path("service.ring")
    print("\n  Step 1. Today. policy.toml says:")
    ring = pqhybrid.Keyring.generate(set_policy(CLASSICAL))
    ring_file.write_bytes(ring.to_bytes())
    sign_and_seal(services, "old")
    all_verify(services, "old", "ECDSA-P256-SHA256")
    all_open(services, "old")

    print("\n  Step 2. Edit policy.toml and rotate the keyring. Nothing old stops working.")
    ring_file.write_bytes(ring.with_policy(set_policy(HYBRID)).rotate().to_bytes())
    sign_and_seal(services, "new")
    for age, name in (("old", "ECDSA-P256-SHA256"), ("new", "MLDSA65-Ed25519-SHA512")):
        all_verify(services, age, name)
        all_open(services, age)

    print("\n  Step 3. Rewrap the old data to the new key.\n")
    for service in services:
        rewrapped = service.run("rewrap", f"old.{service}.sealed")
        Path(f"rewrapped.{service}.sealed").write_bytes(rewrapped)
    all_open(services, "rewrapped")

    print("\n  Step 4. Edit policy.toml again: post-quantum only.")
    set_policy(POST_QUANTUM_ONLY)
    all_verify(services, "new", "MLDSA65-Ed25519-SHA512")
    all_open(services, "rewrapped")
    for what, command in (
        ("an old signature", ["verify", "message", "old.C.sig"]),
        ("a copy that was not rewrapped", ["open", "old.C.sealed"]),
    ):
        reasons = [service.refuse(*command) for service in services]
        expect(all("policy" in reason for reason in reasons), f"not the policy's doing: {reasons}")
        print(f"    All three refuse {what}:\n      {reasons[0]}")


def show(built: Path) -> None:
    Path("message").write_bytes(MESSAGE)
    Path("forgery").write_bytes(FORGERY)
    keys = in_each_language("keys", built)
    print("\nA C, a Python and a Go program, from examples/demo, talk through ordinary key files.")
    print("\n== 1. Classical algorithms ==")
    exchange_keys(keys, "DHKEM-X25519")
    check_signatures(keys, "ECDSA-P256-SHA256")
    print("\n== 2. Hybrid post-quantum algorithms: the same programs, given other names ==")
    exchange_keys(keys, "X-Wing")
    check_signatures(keys, "MLDSA65-Ed25519-SHA512")
    print("\n== 3. Three services migrate, with no change to their code and no data lost ==")
    migrate(in_each_language("service", built))
    print("\nEvery check passed. docs/migration.md takes your own system through these steps.")


def main() -> None:
    built = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            show(built)
        except Mismatch as mismatch:
            sys.exit(f"MISMATCH: {mismatch}")


if __name__ == "__main__":
    main()
