"""Files that users stored must open in every later release. Never rewrite those in data/format-*."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "data"


@pytest.mark.parametrize("result", sorted(STORED.glob("format-*/*.json")), ids=lambda file: file.stem)
def test_a_stored_scenario_and_its_result_still_verify(cli, result):
    [graded] = cli("verify", result.with_suffix(".yaml"), result, "--json").objects
    assert graded["verdict"] == "optimal"


@pytest.mark.parametrize("log", sorted(STORED.glob("format-*/*.jsonl")), ids=lambda file: file.parent.name)
def test_a_stored_campaign_log_is_continued_whole(cli, log):
    shutil.copy(log, "results.jsonl")
    assert cli("check", "tie", "--out", "results.jsonl").code == 0
    assert Path("results.jsonl").read_bytes().startswith(log.read_bytes())
