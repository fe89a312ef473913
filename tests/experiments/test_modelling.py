"""The open model against a list of all plans, made by trying moves on the referee."""

import json
import random
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest
from ortools.sat.python import cp_model
from sweeps import quick_slice

import emberplan
from emberplan import ScenarioError, Status, build_model
from emberplan.core.claims import Score
from emberplan.core.errors import IllegalPlanError
from emberplan.core.results import score_of
from emberplan.domains.rescue import referee
from emberplan.ui.views.films.rescue import film
from emberplan.ui.views.solution import headline, solution_lines, summary

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}
TINY = {  # the keys, and a horizon
    "plain": ({"map": "PT.P"}, 8),
    "two-trucks": ({"map": "TP\nPT"}, 4),
    "no-following": ({"map": "TTP", "following": False, "exits": ["left", "right"]}, 5),
    "walls": ({"map": "P#P\n.T.", "leave_behind": True, "exits": [{"side": "top", "col": 2}]}, 7),
    "spreading": ({"map": "PT.P.F", "fire": {"spreads_every": 2}, "leave_behind": True}, 7),
    "burns": ({"map": "TP\n.P", "fire": {"burns": ". 3\n4 ."}, "charge_pickup_turn": True}, 6),
    "deadline": (
        {"map": ".PTP", "leave_behind": True, "people": [{"row": 0, "col": 1, "deadline": 2, "priority": 3}]},
        7,
    ),
    "sealed-off": ({"map": "TP#P\nT.#.", "leave_behind": True}, 3),
    "nobody": ({"map": "T."}, 4),
    "no-trucks": ({"map": ".P", "leave_behind": True}, 0),
}


def rescue(rows, **keys):
    return {"kind": "rescue", "map": rows, **keys}


def tiny(name):
    keys, horizon = TINY[name]
    return emberplan.load({"kind": "rescue", **keys}), horizon


class Known(NamedTuple):
    plan: tuple[str, ...]
    score: Score
    values: dict  # by the keys of `handles`


def lone_drives(problem, cell, turns):
    for letter, (down, right) in STEPS.items() if turns else ():
        end = cell[0] + down, cell[1] + right
        if not problem.contains(end):
            yield letter
        elif problem.rows[end[0]][end[1]] != "#":
            yield from (letter + rest for rest in lone_drives(problem, end, turns - 1))


def cells_and_turns(problem, horizon):
    return product(product(range(problem.height), range(problem.width)), range(horizon + 2))


@cache
def all_plans(name):
    scenario, horizon = tiny(name)
    problem, found = scenario.problem, []
    # Only a move over the left edge, or over that of a declared exit, is worth a replay.
    letters = {{"left": "L", "right": "R", "top": "U"}[way.side] for way in problem.exits}
    drives = ([d for d in lone_drives(problem, cell, horizon) if d[-1] in letters] for cell in problem.trucks)
    for plan in product(*drives):
        with suppress(IllegalPlanError):
            played = referee.replay(problem, plan, horizon)
            stands = {(cell, frame.turn) for frame in played.frames() for cell in frame.trucks}
            values = {key: int(key in stands) for key in cells_and_turns(problem, horizon)}
            for person in range(len(problem.people)):
                pickup = played.pickups.get(person)
                values["turn", person] = pickup.turn if pickup else horizon + 1
                values["left", person] = int(pickup is None)
            found.append(Known(plan, referee.score(problem, plan), values | {"length": played.length}))
    return found


def handles(model, problem):
    named = {key: model.occupied[key] for key in cells_and_turns(problem, model.horizon)}
    named |= {("turn", person): turn for person, turn in enumerate(model.pickup_turn)}
    named |= {("left", person): left for person, left in enumerate(model.left_behind)}
    return named | {"length": model.length}


class Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, variables):
        super().__init__()
        self.variables, self.seen = variables, []

    def on_solution_callback(self):
        self.seen.append([self.value(variable) for variable in self.variables])


def all_solutions(model, variables):
    solver, collector = cp_model.CpSolver(), Collector(variables)
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    model.clear_objective()
    solver.solve(model, collector)
    return sorted(collector.seen)


@pytest.mark.parametrize("name", TINY)
def test_each_plan_is_one_solution_and_every_handle_tells_the_truth(name):
    scenario, horizon = tiny(name)
    model = build_model(scenario, horizon=horizon)
    named = handles(model, scenario.problem)
    expected = sorted([known.values[key] for key in named] for known in all_plans(name))
    assert expected
    assert all_solutions(model.cp_model, list(named.values())) == expected


@pytest.mark.parametrize("name", ["two-trucks", "deadline"])
def test_an_exported_file_is_as_truthful(name, tmp_path):
    scenario, horizon = tiny(name)
    emberplan.export_model(scenario, tmp_path / "model.pbtxt", horizon=horizon)
    model = cp_model.CpModel()
    model.proto.parse_text_format((tmp_path / "model.pbtxt").read_text())
    keys = {"length": "length"}
    for person in range(2):
        keys |= dict.fromkeys((f"person{person + 1}_pickup_turn", f"pickup_turn_p{person}"), ("turn", person))
    indices = {variable.name: index for index, variable in enumerate(model.proto.variables)}
    for (row, column), turn in cells_and_turns(scenario.problem, horizon):
        if (word := f"truck_r{row}_c{column}_t{turn}") in indices:
            keys[word] = (row, column), turn
    variables = [model.get_int_var_from_proto_index(indices[word]) for word in keys]
    expected = sorted([known.values[key] for key in keys.values()] for known in all_plans(name))
    assert all_solutions(model, variables) == expected


def total(terms, values):
    return sum(weight * values[key] for key, weight in terms)


@pytest.mark.parametrize("name", quick_slice(TINY, 3))
def test_random_constraints_and_objectives_give_the_best_of_all_plans(name):
    scenario, horizon = tiny(name)
    for seed in range(12):
        dice, plans = random.Random(f"{name}{seed}"), all_plans(name)
        model = build_model(scenario, horizon=horizon)
        named = handles(model, scenario.problem)
        keys = [key for key in named if len({known.values[key] for known in plans}) > 1] or list(named)
        keys += [key for key in named if key == "length" or key[0] == "turn"] * 3
        goal, *limits = (
            [(key, dice.choice([-2, -1, 1, 3])) for key in dice.choices(keys, k=dice.randint(1, 3))]
            for _ in range(1 + seed % 3)
        )
        for terms in limits:
            most = total(terms, dice.choice(all_plans(name)).values) - dice.randint(0, 1)
            model.cp_model.add(total(terms, named) <= most)
            plans = [known for known in plans if total(terms, known.values) <= most]
        sign = dice.choice([0, 1, -1])
        if sign:
            (model.cp_model.minimize if sign > 0 else model.cp_model.maximize)(total(goal, named))

        result = model.solve()
        assert ("constraints" in result.changes) == bool(limits)
        if not plans:
            assert result.status is Status.INFEASIBLE_WITHIN_HORIZON
            continue
        ranks = {known.plan: (sign * total(goal, known.values), known.score) for known in plans}
        assert result.status is Status.OPTIMAL_WITHIN_HORIZON
        assert (sign * model.value(total(goal, named)), score_of(result)) == min(ranks.values())
        assert ranks[result.plan] == min(ranks.values())


def test_the_far_person_cannot_be_first():
    model = build_model(rescue("T.P.P"), horizon=12)
    model.cp_model.add(model.pickup_turn[1] < model.pickup_turn[0])
    result = model.solve()
    assert (result.status, result.plan) == (Status.INFEASIBLE_WITHIN_HORIZON, None)
    assert "horizon of 12" in result.reason
    assert "constraints" in result.reason


def test_an_unchanged_model_answers_as_solve_does_however_often_it_is_asked():
    model, expected = build_model("leave-behind", horizon=20), emberplan.solve("leave-behind", horizon=20)
    model.cp_model.add_hint(model.length, 20)
    for result in (model.solve(), model.solve()):
        assert (result.status, score_of(result), result.changes) == (expected.status, score_of(expected), ())
        assert (result.lost_bound, result.lower_bound) == (expected.lost, expected.cost)
        assert "changes" not in result.to_dict()
    too_short = build_model(rescue("T.P.P", horizon=8)).solve()
    assert too_short.reason == emberplan.solve(rescue("T.P.P", horizon=8)).reason


@pytest.mark.parametrize(
    ("change", "changes"),
    [
        (lambda model: model.cp_model.add(model.pickup_turn[0] >= 3), ["constraints"]),
        (lambda model: model.cp_model.add_assumption(model.occupied[(0, 0), 1]), ["constraints"]),
        (lambda model: model.cp_model.maximize(model.pickup_turn[0]), ["objective"]),
    ],
)
def test_a_changed_model_claims_nothing_of_the_scenario(change, changes):
    scenario = emberplan.load(rescue("T.P"))
    model = build_model(scenario, horizon=6)
    change(model)
    result = model.solve()
    assert (result.cost, result.lower_bound, result.lost_bound) == (2, None, 0)
    assert result.to_dict()["changes"] == changes
    assert changes[0] in result.proof
    assert f"with your {changes[0]}" in headline(result)
    assert f"with your {changes[0]}" in dict(summary(result))["Status"]


def test_fractional_weights_and_a_spent_clock_prove_nothing():
    model = build_model(rescue("T.P"), horizon=7)
    model.cp_model.maximize(0.3 * model.length)
    result = model.solve()
    assert (result.status, result.length, result.proof) == (Status.FEASIBLE, 7, None)
    assert "whole weights" in result.reason
    assert model.solve(time_limit=1e-9).status is Status.UNKNOWN
    with pytest.raises(ScenarioError, match="no values"):
        model.value(model.length)


def test_a_users_variable_has_a_value_once_it_has_been_solved_for():
    model = build_model(rescue("P.T.P"), horizon=12)
    model.solve()
    latest = model.cp_model.new_int_var(0, 12, "latest")
    model.cp_model.add_max_equality(latest, model.pickup_turn)
    with pytest.raises(ScenarioError, match="solve again"):
        model.value(latest)
    model.solve()
    assert model.value(latest) == 6


def test_people_have_one_number_everywhere():
    scenario = emberplan.load(rescue("..P\nTP.", people=[{"row": 1, "col": 2}, {"row": 0, "col": 0}]))
    model = build_model(scenario, horizon=10)
    result = model.solve()
    rows = [line.split() for line in solution_lines(scenario, result)]
    drawn = {actor.label: actor.cells[0] for actor in film(scenario.problem, result).actors[:4]}
    for index, (row, column) in enumerate([(0, 0), (0, 2), (1, 1), (1, 2)]):
        person, number, turn = result.people[index], index + 1, model.value(model.pickup_turn[index])
        assert [person[key] for key in ("person", "row", "col", "pickup_turn")] == [number, row, column, turn]
        assert model.pickup_turn[index].name == f"person{number}_pickup_turn"
        assert [str(number), f"({row},", f"{column})", "1", str(turn)] in [words[:5] for words in rows]
        assert drawn[str(number)] == (row, column)


@pytest.mark.parametrize(
    ("key", "words"),
    [(((0, 3), 1), "off the map"), (((0, 0), -1), "no turn -1"), ((0, 0, 1), "write occupied")],
)
def test_a_mistaken_key_is_named(key, words):
    with pytest.raises(KeyError, match=words):
        build_model(rescue("T.P"), horizon=6).occupied[key]


@pytest.mark.parametrize(
    ("scenario", "horizon", "words"),
    [
        ("assignment", None, "needs a horizon"),
        ("assignment", -1, "whole number"),
        ("assignment", 100_000, "would not fit"),
        ({"kind": "parking", "size": 8}, 5, "takes a rescue or an evacuation, not parking"),
    ],
)
def test_refusals(scenario, horizon, words):
    with pytest.raises(ScenarioError, match=words):
        build_model(scenario, horizon=horizon)


def test_a_model_that_cp_sat_refuses_is_bad_input():
    model = build_model(rescue("T.P"), horizon=6)
    model.cp_model.new_int_var(3, 1, "empty")
    with pytest.raises(ScenarioError, match="CP-SAT refuses the model"):
        model.solve()


def test_verify_does_not_hold_a_changed_models_status_against_the_scenario(tmp_path):
    model, files = build_model(rescue("T.P"), horizon=6), []
    for turn in (3, 4):
        model.cp_model.add(model.pickup_turn[0] >= turn)
        files.append(tmp_path / f"{turn}.json")
        files[-1].write_text(json.dumps(model.solve().to_dict()))
    late, impossible = emberplan.verify(rescue("T.P"), files)
    assert (late.verdict, late.gap) == ("legal", 1)
    assert "changed model" in impossible.reason
