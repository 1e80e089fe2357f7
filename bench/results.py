"""What a run found, and the files in which it is kept for `publish.py`."""

import json
from dataclasses import asdict, dataclass, field

from harness import BUILD

FOLDER = BUILD / "results"
# After the name of a peer that lacks a hybrid, and did its two halves.
HALVES = "†"


@dataclass(frozen=True)
class Row:
    section: str
    label: str
    result: str
    target: str = ""
    met: bool | None = None
    details: str = ""
    ratio: float | None = None
    # Seconds by contender: ours, and then the others from the fastest down.
    times: dict[str, float] = field(default_factory=dict)

    def rival(self) -> str:
        return list(self.times)[1]


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.2f} ms"


def save(suite: str, machine: str, rows: list[Row]) -> None:
    FOLDER.mkdir(exist_ok=True)
    found = {"machine": machine, "rows": [asdict(row) for row in rows]}
    (FOLDER / f"{suite}.json").write_text(json.dumps(found, indent=1))


def load() -> tuple[str, list[Row]]:
    """The machine, and the latest results of each suite."""
    suites = [json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))]
    machines = {suite["machine"] for suite in suites}
    if len(machines) != 1:
        raise SystemExit(f"{FOLDER} must hold results of one machine and build: run `make bench`")
    return machines.pop(), [Row(**row) for suite in suites for row in suite["rows"]]
