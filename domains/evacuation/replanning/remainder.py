"""What is left to do after a history, as an ordinary evacuation that any solver takes.

Each truck is ready where and when it is next free. Those aboard it become one group, at a place of its own
from which a one-way road of no time leads to the truck. The truck starts there a turn early, so it alone can
take them; and they weigh more than all others together, so it does if any plan lets it.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count

from ....core.claims import Score
from ..calls import deadline_at
from ..referee import replay
from ..rules import EvacuationProblem, Group, Plan, Road, Stop
from .history import History, as_one


class Remainder:
    """`problem` is for solvers, and `as_it_is` lacks the made-up places, and so the loads."""

    def __init__(self, history: History) -> None:
        self.history, whole, trucks = history, history.problem, history.trucks
        self.trucks = [number for number, one in enumerate(trucks) if not (one.is_broken or one.is_cut_off)]
        self._sources = self._waiting_at_breakdowns()
        self.groups = [
            number
            for number in range(len(whole.groups))
            if number not in history.pickups or number in self._sources
        ]
        self.cut_off = {group: at for at, one in enumerate(trucks) if one.is_cut_off for group in one.aboard}
        self.as_it_is = EvacuationProblem(
            roads=whole.roads,
            groups=tuple(map(self._waiting, self.groups)),
            trucks=tuple(
                one.vehicle._replace(at=one.place, ready=history.free_from(one))
                for one in map(trucks.__getitem__, self.trucks)
            ),
            shelters=tuple(
                shelter._replace(capacity=history.room_in(number))
                for number, shelter in enumerate(whole.shelters)
            ),
            turn_seconds=whole.turn_seconds,
            boarding=whole.boarding,
            unloading=whole.unloading,
            leave_behind=whole.leave_behind,
            clock=whole.clock,
        )
        self.weight = sum(group.weight for group in self.as_it_is.groups)  # to lose more is to drop a load
        self.loaded = [at for at, number in enumerate(self.trucks) if trucks[number].aboard]
        self.problem = self._with_loads()

    def source_of(self, group: int) -> int | None:
        """The broken truck at which it waits."""
        return self._sources.get(group)

    @property
    def settled(self) -> Score:
        """Of the whole plan, whatever the remainder's."""
        groups, is_open = self.history.problem.groups, {*self._sources, *self.cut_off}
        turns = self.history.pickups.items()
        distress = sum(groups[group].weight * turn for group, turn in turns if group not in is_open)
        lost = sum(groups[group].weight for group in self.cut_off)
        return Score(Fraction(distress), self.history.length, lost)

    @property
    def cost_of_loads(self) -> int:
        """What the made-up groups add to the cost of every plan that takes them."""
        return sum(load.weight * (load.deadline or 0) for load in self.problem.groups[len(self.groups) :])

    def earlier_plan(self) -> Plan:
        """Carrying on, with no turns. It may be illegal."""
        numbers = {number: at for at, number in enumerate(self.groups)}
        loads = {truck: at for at, truck in enumerate(self.loaded, start=len(self.groups))}

        def day(truck: int) -> Iterator[Stop]:
            if truck in loads:
                yield {"group": loads[truck]}
            for stop in self.history.trucks[self.trucks[truck]].onward:
                if stop.get("shelter") in range(len(self.problem.shelters)):
                    yield {"shelter": stop["shelter"]}
                elif stop.get("group") in numbers:
                    yield {"group": numbers[stop["group"]]}

        return tuple(tuple(day(truck)) for truck in range(len(self.trucks)))

    def score_of(self, plan: Plan) -> Score:
        """By the turns that a plan of `problem` states. The referee has the last word, on the whole plan."""
        turns = {stop["group"]: stop["turn"] for day in plan for stop in day if "group" in stop}
        weights = [group.weight for group in self.problem.groups]
        distress = sum(weights[group] * turn for group, turn in turns.items())
        lost = sum(weight for group, weight in enumerate(weights) if group not in turns)
        return Score(Fraction(distress), max((day[-1]["turn"] for day in plan if day), default=0), lost)

    def timed(self, plan: Plan, horizon: int | None) -> Plan:
        """With its turns. Raises IllegalPlanError."""
        days = zip(plan, replay(self.problem, plan, horizon), strict=True)
        return tuple(
            tuple(stop | {"turn": call.ends} for stop, call in zip(*day, strict=True)) for day in days
        )

    def whole_plan(self, plan: Plan) -> Plan:
        """From turn 0, for a plan of `problem` that takes every load."""
        days = dict(zip(self.trucks, plan, strict=True))
        return tuple(
            self.history.continued(number, [*self._renumbered(days.get(number, ()))])
            for number in range(len(self.history.trucks))
        )

    def _renumbered(self, stops: tuple[Stop, ...]) -> Iterator[Stop]:
        for stop in stops:
            if "shelter" in stop:
                yield stop
            elif stop["group"] < len(self.groups):
                source = self.source_of(group := self.groups[stop["group"]])
                yield {"group": group} | ({} if source is None else {"from": source}) | {"turn": stop["turn"]}

    def _waiting_at_breakdowns(self) -> dict[int, int]:
        trucks = self.history.trucks
        fetched = {(stop.get("group"), stop.get("from")) for truck in trucks for stop in truck.stops}
        return {
            group: number
            for number, truck in enumerate(trucks)
            for group in (truck.aboard if truck.is_broken else ())
            if (group, number) not in fetched
        }

    def _waiting(self, number: int) -> Group:
        whole, source = self.history.problem, self.source_of(number)
        if source is None:
            return whole.groups[number]
        place = self.history.trucks[source].place
        return whole.groups[number]._replace(at=place, deadline=deadline_at(whole, place))

    def _with_loads(self) -> EvacuationProblem:
        rest, whole = self.as_it_is, self.history.problem
        roads, groups, trucks = [*rest.roads], [*rest.groups], [*rest.trucks]
        new_places = (name for number in count() if (name := f"aboard {number}") not in whole.places)
        for at, place in zip(self.loaded, new_places, strict=False):
            truck, load = trucks[at], as_one(whole, self.history.trucks[self.trucks[at]].aboard)
            priority = self.weight // load.size + 1
            roads.append(Road(place, truck.at, 0, one_way=True))
            groups.append(load._replace(at=place, priority=priority, deadline=truck.ready, boarding=1))
            trucks[at] = truck._replace(at=place, ready=truck.ready - 1)
        return replace(rest, roads=tuple(roads), groups=tuple(groups), trucks=tuple(trucks))
