"""Runs the named suites of bench/suites, or all of them, and prints every row with its verdict."""

import importlib
import sys
from pathlib import Path

import machine
import results
from harness import BUILD
from report import Report

SUITES = sorted(path.stem for path in Path(__file__).with_name("suites").glob("[a-z]*.py"))


def main(names: list[str]) -> None:
    if not set(names) <= set(SUITES):
        raise SystemExit(f"The suites are: {' '.join(SUITES)}")
    BUILD.mkdir(parents=True, exist_ok=True)
    print(f"Measured on {machine.describe()}.")

    rows = []
    for name in names or SUITES:
        report = Report()
        try:
            importlib.import_module(f"suites.{name}").run(report)
        finally:
            report.close_workers()
        results.save(name, machine.describe(), report.rows)
        rows += report.rows

    judged = [row for row in rows if row.met is not None]
    missed = [row for row in judged if not row.met]
    print(f"\n{len(judged) - len(missed)} of {len(judged)} targets met.")
    for row in missed:
        print(f"Missed: {row.section}: {row.label}: {row.result}, against {row.target}")


if __name__ == "__main__":
    main(sys.argv[1:])
