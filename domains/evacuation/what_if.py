"""An evacuation as it would be with a later start, a faster fire, or only one of its fires."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Floats, Ints
from .driving import RoadMap, road_map_of
from .geography import Evidence, Threats
from .referee import Days
from .rules import MAX_DEADLINE, MAX_SECONDS, MILLISECONDS, STAYS_OPEN, EvacuationProblem

_MINUTE = 60 * MILLISECONDS


class Case(NamedTuple):
    """What a plan is replayed on. The closings are the map's, as to copy every road would be slow."""

    problem: EvacuationProblem
    roads: RoadMap

    @property
    def tick(self) -> int:
        return self.problem.turn_seconds * MILLISECONDS

    def delayed(self, turns: int) -> "Case":
        trucks = tuple(truck._replace(ready=truck.ready + turns) for truck in self.problem.trucks)
        return Case(replace(self.problem, trucks=trucks), self.roads)


class Fires(NamedTuple):
    """Some of a scenario's fires, beside the deadlines and closings that it states."""

    problem: EvacuationProblem
    evidence: Evidence
    threats: Sequence[Threats]

    @staticmethod
    def of(problem: EvacuationProblem) -> "Fires | None":
        geography = problem.geography
        return (
            Fires(problem, geography.evidence, geography.threats)
            if geography and geography.evidence
            else None
        )

    def each(self) -> list["Fires"]:
        return [self._replace(threats=[one]) for one in self.threats]

    def faster(self, factor: float) -> Case:
        """As the key `speed` has it: a fire's own minutes are divided, and `start` and `margin` stay."""
        problem, given, tick = self.problem, self.evidence, self.problem.turn_seconds * MILLISECONDS
        groups = []
        by_fire = self._last_safe([one.groups for one in self.threats], factor).tolist()
        for group, last, stated in zip(problem.groups, by_fire, given.stated_deadlines, strict=True):
            latest = MAX_DEADLINE if stated is None else stated
            groups.append(
                group._replace(deadline=stated if last == STAYS_OPEN else min(last // tick, latest))
            )
        is_spared = np.isinf([one.shelters for one in self.threats]).all(axis=0) | np.array(given.refuges)
        shelters = tuple(
            shelter._replace(usable=bool(is_usable))
            for shelter, is_usable in zip(
                problem.shelters, is_spared & np.array(given.stated_usable), strict=True
            )
        )
        closes = np.minimum(
            self._last_safe([one.roads for one in self.threats], factor), given.stated_closings
        )
        return Case(
            replace(problem, groups=tuple(groups), shelters=shelters),
            road_map_of(problem).with_closings(closes),
        )

    def fastest_for(self, days: Days) -> float:
        """The factor at which a fire catches these very drives and pickups."""
        calls, tick = [call for day in days for call in day], self.problem.turn_seconds * MILLISECONDS
        driven = np.array([(one.road, one.arrives) for call in calls for one in call.way], np.int64)
        fetched = np.array(
            [(call.group, call.ends * tick) for call in calls if call.group is not None], np.int64
        )
        factor = np.inf
        for one in self.threats:
            for minutes, visits in ((one.roads, driven), (one.groups, fetched)):
                numbers, times = visits.reshape(-1, 2).T
                needed = times / _MINUTE + self.evidence.margin + one.fire.start
                factor = (minutes[numbers[needed > 0]] / needed[needed > 0]).min(initial=factor)
        return float(factor)

    def _last_safe(self, minutes: Sequence[Floats], factor: float) -> Ints:
        starts = np.array([[one.fire.start] for one in self.threats])
        first = (np.array(minutes) / factor - self.evidence.margin - starts).min(axis=0)
        times = np.clip(first * _MINUTE, -MAX_SECONDS * MILLISECONDS, MAX_SECONDS * MILLISECONDS)
        return np.where(first == np.inf, STAYS_OPEN, times.round().astype(np.int64))
