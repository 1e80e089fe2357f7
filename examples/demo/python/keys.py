"""Key exchange and signatures through key files. No algorithm is named here.

usage: keys.py generate NAME PRIVATE PUBLIC
       keys.py encapsulate PUBLIC CIPHERTEXT > SECRET
       keys.py decapsulate PRIVATE CIPHERTEXT > SECRET
       keys.py sign PRIVATE MESSAGE > SIGNATURE
       keys.py verify PUBLIC MESSAGE SIGNATURE
"""

import os
import sys
from pathlib import Path

import pqhybrid
from pqhybrid import DecapsulationKey, EncapsulationKey, SigningKey, VerifyingKey


def read(path: str) -> bytes:
    return Path(path).read_bytes()


def create(path: str, data: bytes) -> None:
    with open(path, "xb") as file:
        file.write(data)


def main() -> None:
    os.umask(0o077)
    output = sys.stdout.buffer
    match sys.argv[1:]:
        case ["generate", name, private, public]:
            is_kem = pqhybrid.algorithm(name).kind == "kem"
            key = DecapsulationKey.generate(name) if is_kem else SigningKey.generate(name)
            create(private, key.to_pem())
            create(public, key.public_key().to_pem())
        case ["encapsulate", public, ciphertext]:
            result = EncapsulationKey.parse(read(public)).encapsulate()
            create(ciphertext, result.ciphertext)
            output.write(result.shared_secret)
        case ["decapsulate", private, ciphertext]:
            output.write(DecapsulationKey.parse(read(private)).decapsulate(read(ciphertext)))
        case ["sign", private, message]:
            output.write(SigningKey.parse(read(private)).sign(read(message)))
        case ["verify", public, message, signature]:
            VerifyingKey.parse(read(public)).verify(read(message), read(signature))
        case _:
            print(__doc__, file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except (pqhybrid.Error, OSError) as error:
        sys.exit(str(error))
