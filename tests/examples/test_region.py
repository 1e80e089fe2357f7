from native import go
from support import ROOT


def test_only_a_server_in_the_region_serves_tls():
    expected = [
        "Amsterdam serves shop.example",
        "Virginia cannot serve: policy layer",
        "An outsider who broke ABE cannot serve: fleet layer",
        "Amsterdam, with its old attribute key, cannot serve: policy layer",
        "Amsterdam, with its new one, serves shop.example",
    ]
    printed = go("run", ".", cwd=ROOT / "examples/region").stdout.splitlines()
    for line, start in zip(printed, expected, strict=True):
        assert line.startswith(start)
