"""Every solver reads the same task, so a fault in the compiler must be caught by the referee."""

from dataclasses import replace

import pytest
from task_truth import declared_cases, problem_of

import emberplan
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.task import NO_PLACE
from emberplan.domains.rescue.task_check import task_fault
from emberplan.kinds import KINDS


def table(name, index, value):
    def plant(task):
        changed = getattr(task, name).copy()
        changed[index] = value
        return replace(task, **{name: changed})

    return plant


def last_person(**changes):
    def plant(task):
        *others, last = task.people
        return replace(task, people=(*others, replace(last, **{k: f(last) for k, f in changes.items()})))

    return plant


def steeper_from(turn):
    return lambda who: CostCurve(
        (1, turn), (0, who.cost(turn)), (who.cost.slopes[0], 99 * who.cost.slopes[0])
    )


FAULTS = {
    "a rate too low": last_person(cost=lambda who: CostCurve((1,), (0,), (who.cost.slopes[0] - 1,))),
    "a rate too high": last_person(cost=lambda who: CostCurve((1,), (0,), (who.cost.slopes[0] + 1,))),
    "a cost that no best plan meets": last_person(cost=steeper_from(30)),
    "a deadline from nowhere": last_person(last_turn=lambda who: 6),
    "a wrong scale": lambda task: replace(task, scale=task.scale + 1),
    "a move missing from a far corner": table("successors", (-1, 1), NO_PLACE),
    "no move from a start": lambda task: table("successors", task.starts[0], NO_PLACE)(task),
    "a jump": lambda task: table("successors", (task.starts[0], 0), task.people[1].place)(task),
    "an exit missing": table("exits", 0, False),
    "no exit at all": table("exits", slice(None), False),
    "exits everywhere": table("exits", slice(None), True),
    "a place that closes": table("closes", -1, 3),
    "following forbidden": lambda task: replace(task, may_follow=False),
}


@pytest.mark.parametrize("methods", [("a-star", "whole-model"), ("branch-and-price", "staged")], ids="+".join)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_compiler_is_a_disagreement(monkeypatch, fault, methods):
    def faulty(problem):
        compiled = compile_rescue(problem)
        return replace(compiled, task=FAULTS[fault](compiled.task))

    kind = KINDS["rescue"]
    monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(kind.planning, compile=faulty)))
    assert emberplan.check("assignment", method=methods).verdict == "disagree"


@pytest.mark.parametrize("name", declared_cases())
def test_the_referee_finds_no_fault_in_a_true_task(name):
    problem = problem_of(declared_cases()[name][0])
    assert task_fault(problem, compile_rescue(problem)) is None
