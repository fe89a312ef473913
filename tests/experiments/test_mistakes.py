"""First mistakes, against searches over all joint moves and all boards."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from convoy_truth import distances
from facts import states
from sweeps import slow
from task_truth import best_score

import emberplan
from emberplan.astar.convoy import resuming as sorting
from emberplan.astar.rescue import resuming
from emberplan.checking.settings import Settings, Watcher
from emberplan.core.budget import OutOfBudgetError
from emberplan.core.claims import Claim, Outcome
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.referee import score
from emberplan.experiments.marking.verifying import Answer, Grader

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}
LATE = {"plan": ["UWLLDDLLLLL", "RRRRRRRRLLLLLLLLL"]}
SEEDS = 40


def spoiled(plan, dice):
    plan = list(plan)
    for _ in range(dice.randint(1, 2)):
        truck = dice.randrange(len(plan))
        at = dice.randint(0, len(plan[truck]))
        extra = dice.choice(["W", "W", "WW", "UD", "DU", "LR", "RL", "L", "R", "U", "D", ""])
        plan[truck] = plan[truck][:at] + extra + plan[truck][at + (not extra) :]
    return plan


def best_after(problem, task, plan, turns, horizon):
    """The best score of the plans that begin with these legal turns."""
    places = {tuple(cell): place for place, cell in enumerate(compile_rescue(problem).cells.tolist())}
    cells, waiting, grains = dict(enumerate(problem.trucks)), set(range(len(task.people))), 0
    for turn in range(1, turns + 1):
        steps = {truck: STEPS[plan[truck][turn - 1]] for truck in cells}
        cells = {truck: (r + steps[truck][0], c + steps[truck][1]) for truck, (r, c) in cells.items()}
        cells = {truck: cell for truck, cell in cells.items() if cell in places}
        for number, person in enumerate(task.people):
            if number in waiting and turn <= person.last_turn and problem.people[number] in cells.values():
                waiting.remove(number)
                grains += person.cost(turn)
    fleet = tuple(places[cell] for cell in cells.values())
    return best_score(task, horizon, (turns, fleet, frozenset(waiting), grains))


def true_mistake(problem, task, plan, horizon, reason):
    """The turn, the effect, and the best scores before and after it."""
    broken = re.match(r"turn (\d+): truck", reason or "")
    before = least = best_score(task, horizon)
    for turn in range(1, max(map(len, plan)) + 2):
        if broken and turn == int(broken[1]):
            return turn, "illegal", before, None
        after = best_after(problem, task, plan, turn, horizon)
        if after is None:
            return turn, "dead-end", before, None
        if (after.lost, after.cost) != (least.lost, least.cost):
            return turn, "loses" if after.lost > least.lost else "costs", before, after
        before = after
    raise AssertionError("this plan has no mistake")


def small_scenarios(seeds):
    for seed in seeds:
        options = {"rows": 3, "cols": 4, "trucks": 1 + (seed % 4 > 0), "people": 2 + seed % 2}
        [scenario] = emberplan.generate("rescue", seed=seed, rules="mixed", **options)
        yield replace(scenario, problem=replace(scenario.problem, charge_pickup_turn=seed % 5 == 0))


@pytest.mark.parametrize(("method", "seeds"), [slow("a-star", SEEDS), ("branch-and-price", SEEDS // 4)])
def test_rescue_under_the_declared_rules(method, seeds):
    effects = Counter()
    for seed, scenario in enumerate(small_scenarios(range(seeds))):
        dice, problem = random.Random(seed), scenario.problem
        task = compile_rescue(problem).task
        horizon = best_score(task).length + dice.randint(-1, 2) if seed % 3 == 0 else None
        grader = Grader(scenario, Settings(method=method, horizon=horizon), Watcher(), None)
        plans = [spoiled(grader.best.plan, dice) for _ in range(6)] if grader.best.plan else []
        for plan, row in zip(plans, grader.grade_all([Answer("", {"plan": p}) for p in plans]), strict=True):
            mistake = row.first_mistake
            assert row.mistake_unproved is None
            if row.optimal_cost or "in the order" in (row.reason or ""):
                assert mistake is None
                continue
            turn, effect, before, after = true_mistake(problem, task, plan, horizon, row.reason)
            assert (mistake.turn, mistake.effect) == (turn, effect), (seed, plan)
            assert mistake.saves == (after.cost - before.cost if effect == "costs" else None)
            assert mistake.saves_lost == (after and after.lost - before.lost)
            assert [moves[: turn - 1] for moves in mistake.better] == [moves[: turn - 1] for moves in plan]
            assert score(problem, mistake.better, horizon) == before
            assert mistake.advice.startswith("truck ")
            effects[effect] += 1
    assert set(effects) == {"costs", "loses", "dead-end", "illegal"}


@pytest.mark.parametrize("states_before_tables", [0, 5_000])
def test_sorting(monkeypatch, states_before_tables):
    monkeypatch.setattr(sorting, "_STATES_BEFORE_TABLES", states_before_tables)
    for seed, scenario in enumerate(emberplan.generate("convoy", rows=2, cols=3, count=8)):
        dice, problem = random.Random(seed), scenario.problem
        far = distances(problem.width, problem.goal)
        horizon = far[problem.start] + 1 if seed % 2 else None
        plans, turns = [], []
        for _ in range(8):
            board, plan, wrong = problem.start, [], []
            for move in range(1, dice.randint(2, far[board] + 4)):
                trucks = [board[cell] for cell in problem.neighbours[board.index(0)]]
                nexts = {
                    truck: tuple({0: truck, truck: 0}.get(one, one) for one in board) for truck in trucks
                }
                careful = min(trucks, key=lambda truck: (far[nexts[truck]], dice.random()))
                plan.append(careful if dice.random() < 0.85 else dice.choice(trucks))
                board = nexts[plan[-1]]
                wrong += [move] * (move + far[board] > far[problem.start])
            plans.append(plan)
            turns.append(min(wrong, default=len(plan) + 1 if far[board] else None))
        rows = emberplan.verify(scenario, [{"plan": plan} for plan in plans], horizon=horizon)
        assert [row.first_mistake and row.first_mistake.turn for row in rows] == turns
        for plan, mistake in zip(plans, (row.first_mistake for row in rows), strict=True):
            if mistake:
                assert list(mistake.better[: mistake.turn - 1]) == plan[: mistake.turn - 1]
                assert len(mistake.better) == far[problem.start]
                assert mistake.saves == (None if horizon or mistake.turn > len(plan) else 2)


def test_the_text_shows_the_state_the_move_and_the_saving(cli):
    out = cli("verify", "assignment", "-", stdin="\n".join(LATE["plan"])).out
    assert "The first mistake is turn 2" in out
    assert "|.F..P.T...|" in out
    assert states(out, "Better … truck 1 … left … not wait")
    assert "That saves 4/3" in out


def test_a_search_that_stops_names_no_turn(cli, monkeypatch):
    monkeypatch.setattr(resuming, "_MOST_STATES", 1)
    [row] = emberplan.verify("assignment", LATE)
    assert (row.verdict, row.first_mistake) == ("legal", None)
    assert "memory limit" in row.mistake_unproved
    assert "no first mistake is named" in cli("verify", "assignment", "-", stdin="\n".join(LATE["plan"])).out


def test_the_turn_stands_if_only_the_saving_is_unproved(monkeypatch):
    real = resuming.Resumer.__call__

    def only_bounded(self, opening, within, budget):
        if within is None:
            raise OutOfBudgetError
        return real(self, opening, within, budget)

    monkeypatch.setattr(resuming.Resumer, "__call__", only_bounded)
    mistake = emberplan.verify("assignment", LATE)[0].first_mistake
    assert (mistake.turn, mistake.effect, mistake.saves) == (2, "unknown", None)


def test_without_a_proof_of_the_best_no_turn_is_named(stand_in):
    stand_in(native=lambda *_: Claim(Outcome.UNKNOWN, reason="out of time"))
    [row] = emberplan.verify("assignment", LATE)
    assert row.first_mistake is None
    assert states(row.mistake_unproved, "best plan … not proved")
