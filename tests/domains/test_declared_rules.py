"""Scenarios that declare rules: reading them, spelling them out, generating them, and their schema."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from facts import pattern_of
from sweeps import quick_slice
from task_truth import best_score, declared_cases, problem_of

import emberplan
from emberplan.adapters.scenarios.bundled import examples
from emberplan.core.results import score_of
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.generator.declaring import RULES
from emberplan.domains.rescue.writing import declared_keys

MAP = "kind: rescue\nmap: |\n  T.#P\n  ..F#\n"
SCHEMA = jsonschema.Draft202012Validator(emberplan.json_schema())


def load(tmp_path, text):
    (tmp_path / "a.yaml").write_text(text)
    return emberplan.load(tmp_path / "a.yaml")


@pytest.mark.parametrize("name", quick_slice(declared_cases(), 3))
def test_a_reference_case_is_read_and_keeps_its_answer_when_spelled_out(cli, tmp_path, name):
    keys, best = declared_cases()[name]
    SCHEMA.validate(keys)
    assert load(tmp_path, json.dumps(keys)).problem.needs == problem_of(keys).needs
    assert cli("compile", "a.yaml", "--out", "plain.yaml").code == 0
    assert (
        yaml.safe_load(Path("plain.yaml").read_text()).keys() == emberplan.compile_scenario("a.yaml").keys()
    )
    for file in ("a.yaml", "plain.yaml"):
        result = emberplan.solve(file)
        assert score_of(result) == best
    if best:
        assert sum(person["priority"] for person in result.people if person["truck"] is None) == best.lost


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("exits: [{side: top, col: 4}]", "line 5 … exit … col 4 … top … off the map"),
        ("exits: [{side: top, col: -1}]", "off the map"),
        ("exits:\n- left\n- {side: top, col: 2}", "line 7 … exit … col 2 … top … wall"),
        ("exits: [{side: left, col: 0}]", "named by its 'row' alone"),
        ("exits: [west]", "'left', 'right', 'top' or 'bottom'"),
        ("exits: []", "is empty"),
        ("people: [{row: 0, col: 2}]", "person at (0, 2) … wall"),
        ("people: [{row: 1, col: 2}]", "person at (1, 2) … fire"),
        ("people: [{row: 0, col: 0}]", "is on a truck"),
        ("people: [{row: 2, col: 0}]", "off the map"),
        ("people: [{row: 0, col: 3}, {row: 0, col: 3}]", "described twice"),
        ("people: [{row: 0, col: 3, deadline: 0}]", "'people[0].deadline' must be at least 1"),
        ("people: [{row: 0, col: 3, priority: 0}]", "'people[0].priority' must be at least 1"),
        ("people: [{row: 0, column: 3}]", "did you mean 'col'"),
        ("fire: {spreads_every: 0}", "at least 1"),
        ("fire: {}", "needs spreads_every or burns"),
        ("fire: {spreads_every: 2, burns: [. . . ., . . . .]}", "not both"),
        ("fire: {burns: [. . . .]}", "has 1 row(s), but the map has 2"),
        ("fire:\n  burns: |\n    . . . .\n    . . .", "line 8: 'fire.burns': row 1 has 3 value(s)"),
        ("fire: {burns: [. . . ., . 1.5 . .]}", "cell (1, 1) is '1.5'"),
        ("fire: {burns: [. . . 0, . . . .]}", "person at (0, 3) … fire"),
    ],
)
def test_bad_rules_are_refused_with_their_place(tmp_path, keys, message):
    with pytest.raises(emberplan.ScenarioError, match=pattern_of(message)):
        load(tmp_path, MAP + keys)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("exits: Right", "exits: [right]"),
        ("people: {row: 1, col: 1}", "people: [{row: 1, col: 1, priority: 1}]"),
        ("fire:\n  burns: |\n    .\t3\t#\t.\n\n    .  .  F  .", "fire: {burns: [. 3 . ., . . . .]}"),
        ("fire: {burns: [[., 3, ., .], [., ., ., .]]}", "fire: {burns: [. 3 . ., . . . .]}"),
    ],
)
def test_other_ways_to_type_a_rule(tmp_path, typed, clean):
    assert load(tmp_path, MAP + typed).problem == load(tmp_path, MAP + clean).problem


@pytest.mark.parametrize("name", [name for name, one in examples().items() if one.file.suffix == ".yaml"])
def test_the_schema_accepts_every_example_and_no_unknown_key(name):
    keys = yaml.safe_load(examples()[name].text)
    SCHEMA.validate(keys)
    assert not SCHEMA.is_valid(keys | {"colour": "red"})


@pytest.mark.parametrize(
    "wrong", [{"exits": ["west"]}, {"people": [{"row": 0}]}, {"fire": {"spreads_every": 0}}]
)
def test_the_schema_refuses_wrong_rules(wrong):
    assert not SCHEMA.is_valid(yaml.safe_load(MAP) | wrong)


@pytest.mark.parametrize("name", ["sort-ring", "parking-8"])
def test_other_kinds_are_spelled_out(cli, name):
    assert cli("compile", name, "--out", "plain.yaml").code == 0
    assert emberplan.load("plain.yaml").problem == emberplan.load(name).problem


@pytest.mark.parametrize("rules", [*RULES, "mixed"])
def test_generated_rules_are_declared_and_leave_a_plan(tmp_path, rules):
    options = {"family": "mixed", "rows": 3, "cols": 5, "people": 2, "fire": 0.2, "rules": rules}
    made = emberplan.generate("rescue", count=10, out=tmp_path, **options)
    for scenario in made:
        assert emberplan.load(scenario.path).problem == scenario.problem
        assert best_score(compile_rescue(scenario.problem).task) is not None
    assert sum(len(declared_keys(one.problem)) > 1 or "#" in "".join(one.problem.rows) for one in made) >= 8


def test_generated_rules_leave_an_unsolvable_map_so():
    for scenario in emberplan.generate("rescue", count=10, size=4, solvable=False, rules="mixed"):
        assert best_score(compile_rescue(scenario.problem).task) is None
