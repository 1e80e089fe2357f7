"""A service that takes its algorithms from ./policy.toml and its keys from ./service.ring.

usage: service.py sign|seal|open|rewrap FILE > RESULT
       service.py verify MESSAGE SIGNATURE
"""

import sys
from pathlib import Path

import pqhybrid


def read(path: str) -> bytes:
    return Path(path).read_bytes()


def load_ring() -> pqhybrid.Keyring:
    policy = pqhybrid.Policy.parse(read("policy.toml"))
    return pqhybrid.Keyring.parse(read("service.ring"), policy)


def main() -> None:
    output = sys.stdout.buffer
    match sys.argv[1:]:
        case ["sign", message]:
            output.write(load_ring().sign(read(message)))
        case ["seal", plaintext]:
            output.write(load_ring().seal(read(plaintext)))
        case ["open", sealed]:
            output.write(load_ring().open(read(sealed)))
        case ["rewrap", sealed]:
            output.write(load_ring().rewrap(read(sealed)))
        case ["verify", message, signature]:
            print(load_ring().verify(read(message), read(signature)).algorithm)
        case _:
            print(__doc__, file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except (pqhybrid.Error, OSError) as error:
        sys.exit(str(error))
