"""What the peers need of a scenario: its driving times, a first plan, and the referee's score."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from measure import Answer

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Score
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.evacuation.referee import score
from emberplan.domains.evacuation.task import Vehicle, Visit

Tours = list[list[Visit]]


class Town:
    def __init__(self, scenario: emberplan.Scenario) -> None:
        self._scenario, self._compiled = scenario, compile_evacuation(scenario.problem)
        self.task = task = self._compiled.task
        self.legs = task.legs(Budget())
        self.groups = len(task.people)
        self.horizon = self.legs.last_useful_turn if scenario.horizon is None else scenario.horizon
        self.weights = np.array([person.weight for person in task.people])
        self.sizes = np.array(task.heads)
        self.way_out = cache(self._way_out)
        self.last_pickups = np.array([self._last_pickup(group) for group in range(self.groups)])
        self.price_of_loss = int(self.weights @ self.last_pickups) + 1  # more than any plan's distress

    def ends(self, stop: int, turn: int) -> np.ndarray:
        """By next stop: the turn on which it would end."""
        return turn + self.legs.leaving(stop, turn).astype(np.int64)

    def slowest_drives(self, stop: int) -> np.ndarray:
        """To each stop, the slowest drive that is still in time for it."""
        limits = np.append(self.last_pickups, np.full(len(self.task.shelters), self.horizon))
        times = self.ends(stop, 0)
        for turn in range(1, min(limits[stop], max(self.legs.changes(stop), default=0)) + 1):
            ends = self.ends(stop, turn)
            times = np.where(ends <= limits, ends - turn, times)
        return times

    def greedy(self) -> Tours:
        """The truck that is furthest behind fetches the most weight for the time, or else unloads."""
        tours: Tours = [[] for _ in self.task.trucks]
        free = {number: truck.capacity[0] for number, truck in enumerate(self.task.trucks)}
        waiting = np.ones(self.groups, bool)
        while free:
            number = min(free, key=lambda one: tours[one][-1][1] if tours[one] else 0)
            truck, tour = self.task.trucks[number], tours[number]
            stop, turn = tour[-1] if tour else (truck.start, 0)
            ends = self.ends(stop, turn)[: self.groups]
            fits = waiting & (ends <= self.last_pickups) & (self.sizes <= free[number])
            if fits.any():
                group = int(np.argmax(fits * self.weights / (ends - turn)))
                tour.append((group, int(ends[group])))
                waiting[group], free[number] = False, free[number] - self.sizes[group]
            elif stop in self.task.shelters:
                del free[number]
            else:
                tour.append(self.way_out(stop, turn))
                free[number] = truck.capacity[0]
        return tours

    def driven(self, truck: Vehicle, stops: Iterable[int]) -> list[Visit]:
        """These stops on their true turns, less those that cannot be made, and then a shelter."""
        tour, here, turn, load = [], truck.start, 0, 0
        for stop in stops:
            ends = int(self.ends(here, turn)[stop])
            if stop >= self.groups:
                if not load:
                    continue
                (here, turn), load = (stop, ends) if ends <= self.horizon else self.way_out(here, turn), 0
            elif ends <= self.last_pickups[stop] and load + self.sizes[stop] <= truck.capacity[0]:
                here, turn, load = stop, ends, load + self.sizes[stop]
            else:
                continue
            tour.append((here, turn))
        return tour if here in self.task.shelters else [*tour, self.way_out(here, turn)]

    def is_plan(self, tours: Tours) -> bool:
        worth = self.task.score(tours)
        return worth.length <= self.horizon and (self.task.may_leave_behind or not worth.lost)

    def refereed(self, tours: Tours, status: str, proved: str = "", **more: object) -> Answer:
        """An illegal plan raises, and so counts as a crash."""
        plan = self._compiled.plan_of(tours)
        worth: Score = score(self._scenario.problem, plan, self._scenario.horizon)
        return Answer(status, proved, worth.cost, worth.length, lost=worth.lost, **more)

    def _way_out(self, stop: int, turn: int) -> Visit:
        ends = self.ends(stop, turn)[self.groups :]
        return self.groups + int(ends.argmin()), int(ends.min())

    def _last_pickup(self, group: int) -> int:
        """Its deadline, or the last turn from which a shelter is still within reach. 0 if there is none."""
        turns = range(min(self.task.people[group].last_turn, self.horizon), 0, -1)
        return next((turn for turn in turns if self.way_out(group, turn)[1] <= self.horizon), 0)
