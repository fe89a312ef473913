"""Small towns modelled on real files and public reports. Each scenario's first line gives its answer."""

import json
import re
import shutil
from pathlib import Path

import pytest

import emberplan

TOWNS = Path(__file__).parents[1] / "data" / "towns"
ANSWERS = {
    file.stem: found
    for file in sorted(TOWNS.glob("*.yaml"))
    if (found := re.match(r"# Expected: lost (\d+)(?:, cost (\d+))?", file.read_text(encoding="utf-8")))
}
REFUSALS = {
    "epoch-time": "poly_DateCurrent.*start|start.*poly_DateCurrent",
    "place-case": "'mill' and 'Mill'|'Mill' and 'mill'",
    "raster-seconds": "'unit'",
}


def test_every_town_has_its_test():
    assert {file.stem for file in TOWNS.glob("*.yaml")} == {*ANSWERS, *REFUSALS, "burnt-road"}


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - REFUSALS.keys()))
def test_a_town_has_its_answer_and_so_has_its_plain_form(name):
    lost, cost = ANSWERS[name].groups()
    checked = emberplan.check(TOWNS / f"{name}.yaml", method=["a-star", "whole-model"])
    result = checked.results[0]
    assert (checked.verdict, result.status, result.lost) == ("agree", "optimal", int(lost))
    assert cost is None or result.cost == int(cost)
    plain = emberplan.solve(json.loads(json.dumps(emberplan.compile_scenario(TOWNS / f"{name}.yaml"))))
    assert (plain.lost, plain.cost, plain.length) == (result.lost, result.cost, result.length)
    assert plain.warnings == result.warnings


@pytest.mark.parametrize("name", REFUSALS)
def test_a_town_that_is_open_to_doubt_is_refused(name):
    with pytest.raises(emberplan.ScenarioError, match=REFUSALS[name]):
        emberplan.load(TOWNS / f"{name}.yaml")


def test_a_burning_shelter_is_passed_over():
    result = emberplan.solve(TOWNS / "burning-shelter.yaml")
    assert [(one["usable"], one["received"]) for one in result.shelters] == [(False, 0), (True, 4)]


def test_a_trapped_truck_takes_no_part():
    result = emberplan.solve(TOWNS / "trapped-truck.yaml")
    assert ([truck["stranded"] for truck in result.trucks], result.plan[1]) == ([False, True], ())


def test_a_raster_in_seconds_is_read_once_its_unit_is_given(tmp_path):
    file = shutil.copytree(TOWNS, tmp_path / "towns") / "raster-seconds.yaml"
    file.write_text(file.read_text().replace("crs:", "unit: seconds, crs:"))
    assert emberplan.solve(file).lost == 1


def test_a_sheet_that_names_a_burnt_road_is_illegal():
    [graded] = emberplan.verify(TOWNS / "burnt-road.yaml", TOWNS / "burnt-road-drivers.csv")
    assert graded.verdict == "illegal"
    assert "Forest Road" in graded.reason
