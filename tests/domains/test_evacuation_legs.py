"""The compiler's legs and the referee's aimed searches, against a search that shares nothing with either."""

from dataclasses import replace

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import arrival_turns, random_town

import emberplan
from emberplan.core.budget import Budget, OutOfBudgetError
from emberplan.domains.evacuation import driving, leg_table
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.legs import FAR


@pytest.mark.parametrize("seed", range(12))
def test_the_table_and_single_drives_give_the_true_arrivals(monkeypatch, seed):
    monkeypatch.setattr(leg_table, "_STEPS_WORTH_THREADS", 0)
    problem = scenario_of(town := random_town(seed)).problem
    compiled = compile_evacuation(problem)
    task, places = compiled.task, compiled.stop_places
    legs = task.legs(Budget(), 2)
    stays = [*map(problem.boarding_of, problem.groups)] + [problem.unloading] * len(task.shelters)
    for stop in range(legs.goals if compiled.truck_numbers else 0):
        for turn in range(min(25, task.people[stop].last_turn + 1 if stop < len(task.people) else FAR)):
            arrivals = arrival_turns(town, places[stop], turn)
            ends = {
                goal: arrivals[places[goal]] + stay
                for goal, stay in enumerate(stays)
                if places[goal] in arrivals
            }
            assert legs.leaving(stop, turn).tolist() == [
                ends.get(goal, FAR + turn) - turn for goal in range(legs.goals)
            ]
            assert dict(task.soonest(stop, turn, np.arange(legs.goals), legs.goals)) == ends
            nearest = {end for _, end in task.soonest(stop, turn, np.array(task.shelters), 1)}
            assert nearest == set(sorted(ends[one] for one in task.shelters if one in ends)[:1])


@pytest.mark.parametrize("seed", range(12))
def test_landmarks_change_no_arrival(monkeypatch, seed):
    monkeypatch.setattr(driving, "_ROADS_WORTH_LANDMARKS", 0)
    problem = scenario_of(town := random_town(seed)).problem
    roads = driving.RoadMap(problem)
    for place in problem.places:
        for turn in (0, 4, 12):
            aimed = {goal: roads.leaving(place, turn, [goal]).arrival_turn(goal) for goal in problem.places}
            assert aimed == dict.fromkeys(problem.places) | arrival_turns(town, place, turn)


def test_a_slower_town_has_a_table_of_the_same_size():
    problem = replace(emberplan.load("ridge").problem, turn_seconds=1)
    groups = tuple(group._replace(deadline=None) for group in problem.groups)

    def pieces(times):
        roads = tuple(
            road._replace(milliseconds=road.milliseconds * times, closes=road.closes and road.closes * times)
            for road in problem.roads
        )
        return len(
            compile_evacuation(replace(problem, roads=roads, groups=groups)).task.legs(Budget()).pieces
        )

    assert pieces(1) == pieces(1000)


def test_measuring_gives_up_once_it_is_plain_that_the_time_will_not_do(monkeypatch):
    class TenSecondsASearch(Budget):
        elapsed = 0.0

    budget, search = TenSecondsASearch(25), leg_table.pieces_from

    def slow_search(*given):
        budget.elapsed += 10
        return search(*given)

    monkeypatch.setattr(leg_table, "pieces_from", slow_search)
    task = compile_evacuation(emberplan.load("ridge").problem).task
    with pytest.raises(OutOfBudgetError, match="too short to measure"):
        task.legs(budget)
    assert budget.elapsed == 20
