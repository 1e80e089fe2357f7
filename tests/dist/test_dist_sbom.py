"""The release's bill of materials."""

import json
import re

import pytest
from support import ROOT

from tools.dist.layout import DIST, VERSION
from tools.dist.targets import TARGETS


@pytest.fixture(scope="module")
def text():
    return (DIST / f"pqhybrid-{VERSION}.cdx.json").read_text()


@pytest.fixture(scope="module")
def sbom(text):
    return json.loads(text)


def test_every_component_is_reached_and_no_reference_dangles(sbom):
    release = sbom["metadata"]["component"]["bom-ref"]
    references = [release, *(component["bom-ref"] for component in sbom["components"])]
    edges = {entry["ref"]: entry["dependsOn"] for entry in sbom["dependencies"]}
    assert sorted(references) == sorted(edges)
    reached, pending = set(), [release]
    while pending:
        if (reference := pending.pop()) not in reached:
            reached.add(reference)
            pending += edges[reference]
    assert reached == set(references)


def test_it_lists_what_is_not_a_crate(sbom):
    others = {item["name"] for item in sbom["components"] if "pkg:cargo/" not in item["purl"]}
    assert others >= {"aws-lc", "blst", "rust-std", "jna", "kotlin-stdlib"}


def test_its_crates_are_those_of_the_notices(sbom, released):
    notices = (ROOT / "THIRD-PARTY-NOTICES.md").read_text()
    noticed = set(re.findall(r"^\| (\S+) \| (\d\S*) \|", notices, re.MULTILINE))
    crates = [item for item in sbom["components"] if item["purl"].startswith("pkg:cargo/")]
    listed = {(crate["name"], crate["version"]) for crate in crates}
    assert listed == noticed if released == TARGETS else listed <= noticed
    assert all(crate["hashes"] and crate["licenses"] for crate in crates)


def test_it_tells_nothing_of_the_build(text, sbom):
    assert "serialNumber" not in sbom and "timestamp" not in sbom["metadata"]
    assert not re.search(r'"/|file:', text)
