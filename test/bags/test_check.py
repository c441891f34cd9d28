"""replay --check as a regression test."""

import json
import re

import lab
import pytest
from conftest import ROOT, Program


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """modnav, built with one of the coordinator's constants a tenth lower."""
    folder, original = tmp_path_factory.mktemp("changed"), ROOT / "pkg/fdes/coordinator.go"
    source, count = re.subn(r"(StartDoubt: )([\d.]+)", r"\g<1>0.9 * \2", original.read_text())
    assert count == 1
    (folder / "changed.go").write_text(source)
    (folder / "overlay.json").write_text(json.dumps({"Replace": {str(original): str(folder / "changed.go")}}))
    return Program(folder / "modnav", "-overlay", folder / "overlay.json")


def test_a_fresh_recording_passes(modnav, run):
    check = modnav.json("replay", run["recording"], "--check")
    assert (check["differences"], check["exact"], check["decisions"]) == (0, True, sum(run["wins"].values()))


def test_a_changed_constant_fails_in_the_coordinator_alone(changed, run):
    check = changed.json("replay", run["recording"], "--check", status=(1,))
    assert check["differences"] > 0
    assert [node["node"] for node in check["nodes"] if node["failed"]] == ["coordinator"]
    text = changed("replay", run["recording"], "--check", status=(1,)).stdout
    assert re.search(r"coordinator: \d+ of \d+\n +first at [\d.]+ s: .* \(off by [\d.e-]+\)", text), text


def test_a_labs_bag_becomes_a_regression_test(modnav, changed, tmp_path):
    lab.write(tmp_path / "lab", "humble-sqlite3-none")
    assert "--record" in modnav("replay", tmp_path / "lab", "--check", status=(2,)).stderr
    modnav("replay", tmp_path / "lab", "--goal=0,2", "--record", tmp_path / "baseline.mcap")
    modnav("replay", tmp_path / "baseline.mcap", "--check")
    changed("replay", tmp_path / "baseline.mcap", "--check", status=(1,))
