"""Generated towns, against their options and a brute force."""

import pytest
import yaml
from evacuation_truth import arrival_turns, best_score

import emberplan


def towns(folder, **options):
    made = emberplan.generate("evacuation", out=folder, **options)
    return [(one, yaml.safe_load((folder / f"{one.name}.yaml").read_text(encoding="utf-8"))) for one in made]


@pytest.mark.parametrize("solvable", [True, False])
def test_files_read_back_and_are_solvable_as_asked(tmp_path, solvable):
    for made, town in towns(tmp_path, count=6, solvable=solvable, rows=2, cols=3, people=3):
        read = emberplan.load(made.path).problem
        for key in ("roads", "groups", "trucks", "shelters", "leave_behind"):
            assert getattr(read, key) == getattr(made.problem, key)
        assert (best_score(town) is not None) == solvable


@pytest.mark.parametrize(("rows", "cols"), [(1, 2), (3, 1), (1, 12), (4, 4)])
def test_a_shelter_can_be_reached_from_every_junction_under_the_quickest_fire(tmp_path, rows, cols):
    for made, town in towns(tmp_path, count=2, rows=rows, cols=cols, people=1, trucks=9, fire=1):
        assert len(made.problem.places) == rows * cols
        assert all(town["shelters"][0] in arrival_turns(town, place, 0) for place in made.problem.places)


def test_the_options_are_honoured(cli):
    options = ["--trucks", 3, "--people", 9, "--seats", 2, "--shelters", 4, "--fire"]
    calm, burning = (yaml.safe_load(cli("generate", "evacuation", *options, fire).out) for fire in (0, 0.5))
    assert [truck["seats"] for truck in calm["trucks"]] == [2, 2, 2]
    assert (len(calm["people"]), len(set(calm["shelters"]))) == (9, 4)
    assert {group.get("count", 1) for group in calm["people"]} == {1, 2}
    assert not any("closes" in road for road in calm["roads"])
    assert all(("deadline" in group) == (group["at"][-1] in "01") for group in burning["people"])


@pytest.mark.parametrize("rule", ["wheelchairs", "boarding", "ready", "capacity"])
def test_a_rule_adds_its_key_and_changes_nothing_else(tmp_path, rule):
    [(_, plain)], [(made, town)] = towns(tmp_path / "a"), towns(tmp_path / "b", rules=rule)
    read = emberplan.load(made.path).problem
    assert all(getattr(read, key) == getattr(made.problem, key) for key in ("groups", "trucks", "shelters"))
    listed = [one for key in ("people", "trucks", "shelters") for one in town[key] if isinstance(one, dict)]
    assert [one.pop(rule) for one in listed if rule in one]
    town["shelters"] = [one["at"] if isinstance(one, dict) else one for one in town["shelters"]]
    assert town == plain


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("size", 1, "at least two junctions"),
        ("size", 101, "size must be from 1 to 100"),
        ("trucks", 0, "trucks must be from 1 to 100"),
        ("people", 1001, "people must be from 1 to 1,000"),
        ("seats", 0, "seats must be from 1"),
        ("shelters", 5, "shelters must be from 1 to 4"),
        ("rules", "walls", "the rules are: wheelchairs"),
        ("fire", "nan", "fire must be from 0 to 1"),
    ],
)
def test_a_bad_option_is_refused_by_name(cli, option, value, words):
    finished = cli("generate", "evacuation", f"--{option}", value)
    assert (finished.code, finished.out) == (2, "")
    assert words in finished.err
