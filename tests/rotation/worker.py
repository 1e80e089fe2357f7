"""One of several services that share a folder. Usage: worker.py SHARED NAME LOADER

LOADER is the guide's code for `load_ring`, which reads the files in the current folder. In each
round the worker signs, seals and stores, and checks what every worker made last and what is stored.
"""

import itertools
import json
import random
import sys
from pathlib import Path

ROUNDS_PER_RECORD = 8


def deliver(path, data):
    unfinished = Path("unfinished")
    unfinished.write_bytes(data)
    unfinished.rename(path)


def write(ring, shared, name, number):
    message = f"{name}-{number}"
    sealed = ring.seal(message.encode())
    if number % ROUNDS_PER_RECORD == 0:
        deliver(shared / "data" / f"record-{message}", sealed)
    signature = ring.sign(message.encode())
    return {"message": message, "sealed": sealed.hex(), "signature": signature.hex()}


def read(ring, shared, chance):
    for path in (shared / "mail").iterdir():
        letter = json.loads(path.read_bytes())
        ring.verify(letter["message"].encode(), bytes.fromhex(letter["signature"]))
        assert ring.open(bytes.fromhex(letter["sealed"])) == letter["message"].encode()
    record = chance.choice(list((shared / "data").glob("record-*")))
    assert ring.open(record.read_bytes()) == record.name.removeprefix("record-").encode()


def main(shared, name, loader):
    guide = {}
    exec(loader, guide)
    chance = random.Random(name)
    # The test asks for rounds, so that a test that was killed leaves no worker behind.
    for number in itertools.count():
        if not sys.stdin.readline():
            return
        try:
            ring = guide["load_ring"]()
            deliver(shared / "mail" / name, json.dumps(write(ring, shared, name, number)).encode())
            read(ring, shared, chance)
            print("ok", flush=True)
        except Exception as error:
            print(repr(error), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
