"""Stranded trucks and unusable shelters take no part, and every output says what was left out."""

import csv
import json
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_town
from facts import states

import emberplan
from emberplan.core.errors import FieldError
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.evacuation.task_check import task_fault
from emberplan.domains.evacuation.writing import spelled_out, with_derived

TOWN = {
    "kind": "evacuation",
    "roads": [
        {"from": "yard", "to": "farm", "seconds": 120, "closes": 119},
        {"from": "hall", "to": "farm", "seconds": 60},
        {"from": "farm", "to": "school", "seconds": 180},
    ],
    "people": [{"at": "farm", "count": 2}, {"at": "yard", "name": "Keeper"}],
    "trucks": [{"at": "yard", "name": "Parked van"}, {"at": "hall", "seats": 2}],
    "shelters": [{"at": "hall", "usable": False}, "school"],
}
ALL_STRANDED = TOWN | {"trucks": [{"at": "yard"}] * 2}
NO_SHELTER = TOWN | {"shelters": [{"at": "hall", "usable": False}]}


def test_numbers_stay_those_of_the_file():
    result = emberplan.solve(TOWN).to_dict()
    assert result["plan"] == [[], [{"group": 0, "turn": 2}, {"shelter": 1, "turn": 6}]]
    assert [truck["stranded"] for truck in result["trucks"]] == [True, False]
    assert [(one["usable"], one["received"]) for one in result["shelters"]] == [(False, 0), (True, 2)]


def with_a_shelter_lost(seed):
    town = random_town(seed, most_groups=4)
    lost = {"at": town["trucks"][0]["at"], "usable": False}
    return town | {"shelters": [lost, *(one for one in town["shelters"] if one != lost["at"])]}


@pytest.mark.parametrize(
    "town",
    [
        ALL_STRANDED,
        ALL_STRANDED | {"leave_behind": False},
        NO_SHELTER,
        TOWN | {"people": [{"at": "farm", "count": 3, "parts": 1}]},  # only the stranded truck has the seats
        *map(with_a_shelter_lost, range(12)),
    ],
)
def test_every_method_agrees_with_brute_force(town):
    checked = emberplan.check(scenario_of(town), method="all")
    assert checked.verdict == "agree"
    scores = {None if one.plan is None else (one.lost, one.cost, one.length) for one in checked.results}
    assert scores == {best_score(town)}


def test_with_no_usable_shelter_there_is_no_plan():
    result = emberplan.solve(NO_SHELTER)
    assert (result.status, result.reason) == ("infeasible", "no shelter is usable")
    assert "shelter 0" in result.warnings[0]


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ([[], []], "truck 1 … not end … usable"),
        ([[], [{"group": 0}, {"shelter": 0}]], "shelter 0 … not usable"),
        ([[{"group": 1}], [{"shelter": 1}]], "stranded"),
    ],
)
def test_the_referee_lets_neither_take_part(plan, words):
    assert states(emberplan.verify(TOWN, {"plan": plan})[0].reason, words)


def test_the_referee_finds_a_truck_or_shelter_that_the_compiler_misjudged():
    problem = scenario_of(TOWN).problem
    opened = replace(problem, roads=(problem.roads[0]._replace(closes=120_000), *problem.roads[1:]))
    saved = replace(problem, shelters=tuple(one._replace(usable=True) for one in problem.shelters))
    for other, words in ((opened, "stranded"), (saved, "usable")):
        assert words in task_fault(problem, compile_evacuation(other))
        assert words in task_fault(other, compile_evacuation(problem))


def test_every_output_names_what_was_left_out(cli):
    Path("town.yaml").write_text(json.dumps(TOWN))
    out = cli("solve", "town.yaml", "--export", "plan.csv", "--plot", "plan.html").out
    cli("solve", "town.yaml", "--plot", "plan.svg")
    files = [Path(f"plan.{suffix}").read_text(encoding="utf-8") for suffix in ("csv", "html", "svg")]
    others = cli("verify", "town.yaml", "plan.csv").out, cli("check", "town.yaml").out
    for text in (out.partition("Warning:")[2], *files, *others):
        assert "truck 0 (Parked van) is stranded" in text
        assert "shelter 0 is not used" in text
    rows = list(csv.DictReader(files[0].splitlines()))
    assert [row["stranded"] for row in rows] == ["yes", "", "", ""]
    assert "Keeper" in rows[0]["left_behind"]


def test_the_geojson_names_a_truck_that_the_fire_strands(cli):
    cli("solve", Path(__file__).parents[1] / "data/towns/trapped-truck.yaml", "--export", "plan.geojson")
    found = json.loads(Path("plan.geojson").read_text())
    rows = [feature["properties"] for feature in found["features"]]
    assert found["emberplan"]["lost"] == 0
    assert [row["truck_name"] for row in rows if row.get("stranded")] == ["Parked van"]
    assert "Parked van" in rows[0]["warnings"]


@pytest.mark.parametrize(("known", "words"), [(360, None), (330, "5.5 minutes after"), (-60, "from turn 0")])
def test_a_plan_that_outlasts_the_fire_says_so_even_when_compiled(known, words):
    scenario = scenario_of(TOWN)
    keys = spelled_out(replace(scenario.problem, fire_known_until=known * 1000, warnings=("3 ends joined",)))
    warnings = emberplan.solve({"kind": "evacuation", **keys}).warnings
    assert warnings.count("3 ends joined") == 1
    assert [words in one for one in warnings if "nothing is known" in one] == [True] * bool(words)


@pytest.mark.parametrize("derived", [{"warnings": 3}, {"fire_known_until": "noon"}])
def test_damaged_notes_are_refused(derived):
    with pytest.raises(FieldError, match="derived"):
        with_derived(scenario_of(TOWN).problem, derived)


@pytest.mark.parametrize("town", [TOWN, ALL_STRANDED])
def test_an_exported_models_solution_is_read_in_the_files_numbers(town, tmp_path):
    if not find_spec("highspy"):
        pytest.skip("HiGHS is missing: pip install highspy")
    model, solution = tmp_path / "town.mps", tmp_path / "town.sol"
    emberplan.export_model(town, model, horizon=10)
    # In a process of its own, as OR-Tools brings another build of HiGHS.
    script = "import sys, highspy; h = highspy.Highs(); h.readModel(sys.argv[1]); h.run()"
    subprocess.run(
        [sys.executable, "-c", f"{script}; h.writeSolution(sys.argv[2], 0)", model, solution], check=True
    )
    assert emberplan.verify(town, solution)[0].verdict == "optimal"
