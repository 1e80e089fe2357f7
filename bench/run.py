"""Runs the named suites of bench/suites, or all of them, and prints every row with its verdict."""

import importlib
import re
import sys
from pathlib import Path

import chart
from harness import BUILD, Report


def main(names: list[str]) -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    processor = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", processor)
    vectors = [name for name in ("avx2", "avx512f", "avx512ifma") if name in processor.split()]
    print(f"Processor: {model[1] if model else 'unknown'}, with {', '.join(vectors) or 'no AVX2'}")

    report = Report()
    every_suite = sorted(path.stem for path in Path(__file__).with_name("suites").glob("[a-z]*.py"))
    for name in names or every_suite:
        try:
            importlib.import_module(f"suites.{name}").run(report)
        finally:
            report.close_workers()

    (BUILD / "speed.svg").write_text(chart.draw(report.rows))
    judged = [row for row in report.rows if row.met is not None]
    missed = [row for row in judged if not row.met]
    print(f"\n{len(judged) - len(missed)} of {len(judged)} targets met.")
    for row in missed:
        print(f"Missed: {row.section}: {row.label}: {row.result}, against {row.target}")


if __name__ == "__main__":
    main(sys.argv[1:])
