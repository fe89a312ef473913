"""Both CP-SAT methods against a search over all joint moves, and what is particular to each."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import count

import pytest
from ortools.sat.python import cp_model
from rescue_truth import best_within, load_cases
from sweeps import quick_slice
from task_truth import assert_legal, assert_proves, best_score, declared_cases, problem_of, random_task

from emberplan.core.budget import Budget, TooLargeError
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.cpsat.bounds import Value
from emberplan.solvers.cpsat.engine import Engine
from emberplan.solvers.cpsat.rescue import narrowing, staged, whole_model
from emberplan.solvers.cpsat.rescue.distances import DistanceTable
from emberplan.solvers.cpsat.rescue.driving import Driver
from emberplan.solvers.cpsat.rescue.export import plain_model
from emberplan.solvers.cpsat.rescue.horizons import HorizonSearch
from emberplan.solvers.cpsat.rescue.time_expanded import TimeExpandedModel
from emberplan.solvers.cpsat.tuning import LIGHT

CASES = {case.name: case for case in load_cases()}
COMPILED = {name: compile_rescue(case.problem) for name, case in CASES.items()}
AWKWARD = ["assignment", "edge-no-people", "crossing-05", "crossing-09", "queue-03", "queue-08", "tie-05"]
both_methods = pytest.mark.parametrize("solve", [whole_model.solve, staged.solve], ids=["whole", "staged"])


def horizons_of(case):
    return [case.front[0].length - 1, *(point.length for point in case.front)]


def with_huge_costs(task, seed):
    """Only the last few of some eighty bits tell many of its plans apart."""
    dice = random.Random(seed)

    def blown_up(curve):
        factor = 2**80 + dice.randrange(4)
        return CostCurve(
            curve.turns, *(tuple(factor * n for n in row) for row in (curve.costs, curve.slopes))
        )

    people = tuple(replace(person, cost=blown_up(person.cost)) for person in task.people)
    return replace(task, people=people, scale=3**50)


class CountedBudget(Budget):
    """It runs out when it has been asked so many times."""

    def __init__(self, questions):
        super().__init__()
        self._left = count(questions, -1)

    @property
    def stop_reason(self):
        return "interrupted" if next(self._left) <= 0 else None


@both_methods
@pytest.mark.parametrize("seed", [619, *quick_slice(range(24), 3)])  # in 619, CP-SAT's bound is just too low
def test_any_task_gets_its_true_answer(solve, seed):
    task = with_huge_costs(random_task(seed), seed) if seed % 4 == 0 else random_task(seed)
    for horizon in (None, 3 + seed % 7):
        assert_proves(solve, task, best_score(task, horizon), horizon)


@both_methods
@pytest.mark.parametrize(
    "name", quick_slice([name for name in declared_cases() if name.startswith("jam")], 3)
)
def test_collisions_decide_who_is_saved_or_whether_there_is_a_plan(solve, name):
    keys, best = declared_cases()[name]
    assert_proves(solve, compile_rescue(problem_of(keys)).task, best, keys.get("horizon"))


@both_methods
@pytest.mark.parametrize("name", AWKWARD)
def test_the_proof_names_its_horizon_and_a_huge_one_builds_no_larger_model(solve, name):
    free, bounded = (solve(COMPILED[name].task, Options(horizon=h), Budget()) for h in (None, 100_000))
    assert (free.score, free.proof) == (bounded.score, bounded.proof.replace(" that fits the horizon", ""))
    assert bounded.model_size.variables < 2 * free.model_size.variables  # the suggested plans may differ
    assert free.score.length <= free.proof_horizon <= 3 * free.score.length
    assert f" {free.proof_horizon} turn" in free.proof
    assert free.model_size.variables > 0


@both_methods
@pytest.mark.parametrize("name", AWKWARD)
def test_no_presolve_and_any_seed_give_the_same_score(solve, name):
    assert_proves(solve, COMPILED[name].task, CASES[name].best, presolve=False, seed=-(2**40) - 1)


@pytest.mark.parametrize("name", [*AWKWARD, "edge-empty", "edge-two-regions", "horizon-02"])
def test_the_proof_stages_need_no_help_from_heuristic_plans(name, monkeypatch):
    monkeypatch.setattr(Driver, "_attempt", lambda *_: None)
    for horizon in [None, *(turns for turns in horizons_of(CASES[name]) if turns >= 0)]:
        assert_proves(staged.solve, COMPILED[name].task, best_within(CASES[name].front, horizon), horizon)


@pytest.mark.parametrize("name", [*AWKWARD, "horizon-02"])
def test_the_whole_model_is_right_from_any_first_horizon(name, monkeypatch):
    monkeypatch.setattr(HorizonSearch, "solve_routes", lambda search: setattr(search, "horizon", 0))
    assert_proves(whole_model.solve, COMPILED[name].task, CASES[name].best)


@pytest.mark.parametrize("source", [*AWKWARD, *range(20)])
def test_the_model_narrowed_to_the_cheap_schedules_keeps_the_optimum(source):
    task = COMPILED[source].task if source in CASES else random_task(source)
    best, budget = CASES[source].best if source in CASES else best_score(task), Budget()
    if best is None:
        return
    table, engine = DistanceTable(task, None, budget), Engine(Options(), budget)
    value, horizon = Value(best.lost, int(best.cost * task.scale), best.length), best.length + 4
    if delays := narrowing.schedules_within(value, table, horizon, engine, budget):
        built = TimeExpandedModel(table, horizon, budget)
        traffic = built.add_traffic()
        narrowing.keep_to(delays, built.cp_model, built, table, budget, hurries_out=False)
        objective = built.pickups.lost.then(built.pickups.cost).then(built.length.objective)
        assert task.score(engine.minimise(built.cp_model, objective, traffic.read, LIGHT).solution) == best


@both_methods
@pytest.mark.parametrize("seed", quick_slice(range(12), 3))
def test_a_stopped_run_has_true_bounds(solve, seed):
    task = random_task(seed)
    best = best_score(task)
    for questions in (0, 10, 25, 60):
        claim = solve(task, Options(), CountedBudget(questions))
        if claim.outcome == Outcome.INFEASIBLE:
            assert best is None
        elif best is not None:
            assert claim.lost_bound <= best.lost
            assert claim.lower_bound <= min(best.cost, (claim.score or best).cost)
        if claim.plan is not None:
            assert_legal(task, claim.plan)
            assert task.score(claim.plan) == claim.score


def test_progress_closes_in_on_the_optimum():
    reports, case = [], CASES["crossing-09"]
    staged.solve(COMPILED[case.name].task, Options(), Budget(on_progress=reports.append))
    bounds = [report.lower_bound for report in reports if report.lower_bound is not None]
    assert len({report.stage for report in reports}) >= 4
    assert bounds == sorted(bounds)
    assert bounds[-1] <= case.best.cost <= min(report.cost for report in reports if report.cost)


def test_the_largest_map_is_refused_in_plain_words():
    rows = ("T" * 64 + "." * 448, *["." * 512] * 510, ".P" * 256)
    claim = staged.solve(compile_rescue(RescueProblem(rows)).task, Options(), Budget())
    assert (claim.outcome, claim.model_size) == (Outcome.UNKNOWN, None)
    assert "would not fit" in claim.reason
    assert claim.lower_bound >= 256 * 510


def test_the_whole_model_gives_up_early_only_for_a_successor(monkeypatch):
    monkeypatch.setattr(whole_model, "_EFFORT", 1e-6)
    task = COMPILED["assignment"].task
    assert whole_model.solve(task, Options(has_successor=True), Budget()).outcome == Outcome.UNKNOWN
    assert_proves(whole_model.solve, task, CASES["assignment"].best)


def test_the_whole_model_fits_small_maps_only():
    assert whole_model.fits(COMPILED["assignment"].task, None)
    assert not whole_model.fits(COMPILED["huge-denominator"].task, None)  # one truck's long tour
    large = generate("open", seed=0, height=32, width=32, trucks=5, people=20)
    assert not whole_model.fits(compile_rescue(large).task, None)
    far_apart = RescueProblem(("T" + "." * 99, *["." * 100] * 98, "." * 99 + "P"))
    assert "would not fit" in whole_model.solve(compile_rescue(far_apart).task, Options(), Budget()).reason


def solve_plainly(compiled, horizon):
    """The score that the variables give, once the objective has been held against the model's name."""
    model, solver, task = plain_model(compiled, horizon), cp_model.CpSolver(), compiled.task
    solver.parameters.num_workers = 1
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    names = (variable.name for variable in model.proto.variables)
    values = dict(zip(names, solver.response_proto.solution, strict=True))
    turns = [(person, values[f"pickup_turn_p{number}"]) for number, person in enumerate(task.people)]
    distress = Fraction(sum(person.cost(turn) for person, turn in turns if turn <= horizon), task.scale)
    offset = sum(map(Fraction, re.findall(r"distress \+ ([\d/]+)", model.name)))
    parts = {
        "distress": distress + offset,
        "lost": sum(person.weight for person, turn in turns if turn > horizon),
    }
    named = sum(int(factor) * parts[part] for factor, part in re.findall(r"(\d+) \* \(?(\w+)", model.name))
    assert round(solver.objective_value) == named + values["length"]
    return Score(distress, values["length"], parts["lost"])


@pytest.mark.parametrize("name", AWKWARD)
def test_the_plain_model_has_the_best_score_at_each_horizon(name):
    for horizon in horizons_of(CASES[name]):
        assert solve_plainly(COMPILED[name], horizon) == best_within(CASES[name].front, horizon)


@pytest.mark.parametrize("name", list(declared_cases())[::7])
def test_the_plain_model_keeps_the_declared_rules(name):
    keys, best = declared_cases()[name]
    horizon = keys.get("horizon", best.length + 1 if best else 12)
    assert solve_plainly(compile_rescue(problem_of(keys)), horizon) == best


@pytest.mark.parametrize("name", ["edge-no-trucks", "edge-no-exit", "infeasible-03"])
def test_the_plain_model_of_an_unsolvable_map_is_infeasible(name):
    assert solve_plainly(COMPILED[name], 12) is None


def test_the_plain_model_names_cells_and_says_when_it_is_rounded_or_too_large():
    model = plain_model(compile_rescue(RescueProblem(("P", "T"))), 3)
    assert {"truck_r1_c0_t0", "move_r1_c0_U_t1", "move_r0_c0_W_t2"} <= {v.name for v in model.proto.variables}
    assert "inexact" not in model.name
    rounded = plain_model(COMPILED["huge-denominator"], 100)
    assert "inexact" in rounded.name
    assert not rounded.validate()
    with pytest.raises(TooLargeError):
        plain_model(COMPILED["assignment"], 100_000)
