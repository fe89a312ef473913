"""Replays an evacuation plan on the scenario's own roads. Its messages count from 0, as plans do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple, NoReturn

from ...core.breaches import Breach, Rule
from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .driving import RoadMap, Stretch, road_map_of
from .rules import MILLISECONDS, EvacuationProblem, Truck
from .time_words import time_after, time_of_day, turn_and_time
from .titles import group_name, road_title
from .ways import Way

Stops = Sequence[Mapping[str, Any]]


class Call(NamedTuple):
    """A stop as it was driven. Either `group` or `shelter` is set."""

    group: int | None
    shelter: int | None
    place: str
    leaves: int  # the turn on which the truck set out for it
    arrives: int
    ends: int
    load: int  # the people aboard afterwards
    way: tuple[Stretch, ...]
    wheelchairs: int  # so many of the load


Days = tuple[tuple[Call, ...], ...]  # by truck


def _refuse(breach: Breach) -> NoReturn:
    raise IllegalPlanError(breach.message)


def replay(
    problem: EvacuationProblem,
    plan: Sequence[Stops],
    horizon: int | None = None,
    *,
    on_breach: Callable[[Breach], None] = _refuse,
    roads: RoadMap | None = None,
) -> Days:
    """Raises IllegalPlanError at the first breach, unless `on_breach` takes them: then the trucks drive on.

    A plan whose trucks, groups or shelters do not exist always raises it. `roads` may bring other closings.
    A stop may leave its turn unsaid. It takes the quickest open way, unless it has a Way under "way".
    """
    referee = _Referee(problem, roads or road_map_of(problem), on_breach)
    if not any(shelter.usable for shelter in problem.shelters):
        referee.report("no-shelter", "no shelter is usable, so no plan is legal")
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(f"the plan has stops for {len(plan)} trucks, not {len(problem.trucks)}")
    days = tuple(tuple(referee.drive(truck, stops)) for truck, stops in enumerate(plan))
    referee.judge_whole(days, horizon)
    return days


def sheltered(problem: EvacuationProblem, days: Sequence[Sequence[Call]]) -> list[int]:
    """By shelter: the people who are unloaded there."""
    heads = [0] * len(problem.shelters)
    for day in days:
        for before, call in pairwise(day):
            if call.shelter is not None:
                heads[call.shelter] += before.load
    return heads


def score(problem: EvacuationProblem, plan: Sequence[Stops], horizon: int | None) -> Score:
    calls = [call for day in replay(problem, plan, horizon) for call in day]
    pickups = {call.group: call.ends for call in calls}
    weights = [group.size * group.priority for group in problem.groups]
    distress = sum(weight * pickups.get(group, 0) for group, weight in enumerate(weights))
    lost = sum(weight for group, weight in enumerate(weights) if group not in pickups)
    return Score(Fraction(distress), max((call.ends for call in calls), default=0), lost)


class _Leg(NamedTuple):
    """Who drives where. Either `group` or `shelter` is set."""

    truck: int
    group: int | None
    shelter: int | None

    @property
    def title(self) -> str:
        return f"shelter {self.shelter}" if self.group is None else f"group {self.group}"


class _Referee:
    def __init__(
        self, problem: EvacuationProblem, roads: RoadMap, on_breach: Callable[[Breach], None]
    ) -> None:
        self._problem, self._roads, self._on_breach = problem, roads, on_breach
        self._tick, self._timed = problem.turn_seconds * MILLISECONDS, partial(turn_and_time, problem)
        self._fetched: set[int] = set()

    def report(
        self,
        rule: Rule,
        message: str,
        truck: int | None = None,
        group: int | None = None,
        shelter: int | None = None,
        *,
        turn: int | None = None,
        late: int | None = None,  # milliseconds
        people: int | None = None,
        road: str | None = None,
    ) -> None:
        problem = self._problem
        who = None if group is None else problem.groups[group]
        haven = None if shelter is None else problem.shelters[shelter]
        self._on_breach(
            Breach(
                rule=rule,
                message=message,
                truck=truck,
                truck_name=None if truck is None else problem.trucks[truck].name,
                group=group,
                group_name=group_name(who) if who else None,
                shelter=shelter,
                shelter_name=haven.name if haven else None,
                place=stop.at if (stop := who or haven) else None,
                road=road,
                turn=turn,
                time=time_of_day(problem, turn),
                minutes=None if late is None else -(-100 * late // (60 * MILLISECONDS)) / 100,
                people=who.size if who and people is None else people,
            )
        )

    def drive(self, truck: int, stops: Stops) -> Iterator[Call]:
        problem, vehicle = self._problem, self._problem.trucks[truck]
        if not stops and truck in self._roads.stranded_trucks:
            return
        place, turn = vehicle.at, vehicle.ready
        is_sheltered = any(one.usable and one.at == place for one in problem.shelters)
        load = wheelchairs = 0
        slips = {0}  # turns by which the plan has been out; later stops that are out by as much only follow
        for stop in stops:
            leg = _Leg(truck, group := stop.get("group"), shelter := stop.get("shelter"))
            there = _destination(problem, leg)
            if shelter is not None and not problem.shelters[shelter].usable:
                message = f"truck {truck} stops at {leg.title}, which is not usable"
                self.report("unusable-shelter", message, *leg, people=load)
            way, is_as_planned = self._way(leg, stop.get("way"), place, turn, there)
            arrives = -(-way[-1].arrives // self._tick) if way else turn
            stays = problem.unloading if group is None else problem.boarding_of(problem.groups[group])
            ends = arrives + stays
            if (slip := ends - stop.get("turn", ends)) not in slips and is_as_planned:
                self._misstated(leg, stop["turn"], ends, is_first=turn == vehicle.ready)
            slips.add(slip)
            if group is None:
                load = wheelchairs = 0
            elif group in self._fetched:
                self.report("fetched-twice", f"{leg.title} is picked up twice", *leg, turn=ends)
            else:
                load += problem.groups[group].size
                wheelchairs += problem.groups[group].wheelchairs
                self._board(leg, group, ends, load - wheelchairs, wheelchairs)
            yield Call(group, shelter, there, turn, arrives, ends, load, way, wheelchairs)
            place, turn, is_sheltered = there, ends, group is None
        if not is_sheltered:
            hint = "; it is stranded, so it may have no stops" if truck in self._roads.stranded_trucks else ""
            usable = "" if all(one.usable for one in problem.shelters) else " that is usable"
            message = f"truck {truck} does not end at a shelter{usable}{hint}"
            self.report("no-shelter", message, truck, turn=turn, people=load)

    def judge_whole(self, days: Days, horizon: int | None) -> None:
        problem = self._problem
        for group in () if problem.leave_behind else sorted(set(range(len(problem.groups))) - self._fetched):
            self.report(
                "left-behind", f"group {group} is left behind, but leave_behind is false", group=group
            )
        for number, (shelter, heads) in enumerate(
            zip(problem.shelters, sheltered(problem, days), strict=True)
        ):
            if shelter.capacity is not None and (excess := heads - shelter.capacity) > 0:
                message = (
                    f"shelter {number} is over its capacity of {shelter.capacity} by {excess}: "
                    f"the trucks unload {heads} there"
                )
                self.report("capacity", message, shelter=number, people=excess)
        lengths = {truck: day[-1].ends for truck, day in enumerate(days) if day}
        for truck, length in sorted(lengths.items(), key=lambda pair: -pair[1]):
            if horizon is not None and length > horizon:
                message = (
                    f"truck {truck} takes {length} turns, which passes the horizon of {self._timed(horizon)}"
                )
                self.report("horizon", message, truck, turn=length, late=(length - horizon) * self._tick)

    def _way(
        self, leg: _Leg, named: Way | None, start: str, turn: int, end: str
    ) -> tuple[tuple[Stretch, ...], bool]:
        """Also whether the plan's turn for the stop can be held against it."""
        roads, whose = self._roads, f"truck {leg.truck}'s way to {leg.title}"
        way = roads.way(start, turn, end)
        if named and (way is None or not named.allows(way)):
            remedy = f"to let it take any open way, {named.remedy}"
            driven = partial(named.driven, roads, start, turn * self._tick, end)
            if (own := driven()) is not None or (own := driven(despite_closings=True)) is not None:
                for stretch in self._too_late(own):
                    message = f"{whose} takes a road that has closed: {self._closing(stretch)}; {remedy}"
                    self._report_road("closed-road", message, leg, stretch)
                return own, True
            cause = f"do not lead there from {start}, or are no longer in the scenario"
            self.report("unknown-way", f"the roads named as {whose} {cause}; {remedy}", *leg, turn=turn)
        if way is not None:
            return way, not named or named.allows(way)
        message = f"truck {leg.truck} has no open way to {leg.title} after turn {self._timed(turn)}"
        if way := roads.last_open_way(start, turn, end):
            worst = max(way, key=roads.lateness)
            self._report_road(
                "no-open-way", f"{message}: on the last one, {self._closing(worst)}", leg, worst
            )
        else:
            self.report("no-open-way", message, *leg, turn=turn)
        return way or (), False

    def _too_late(self, way: Sequence[Stretch]) -> Iterator[Stretch]:
        """A street counts once, where it has been closed the longest."""
        for _, street in groupby(way, lambda stretch: road_title(self._problem.roads[stretch.road])):
            if not self._roads.is_open(worst := max(street, key=self._roads.lateness)):
                yield worst

    def _closing(self, stretch: Stretch) -> str:
        times = self._roads.closing_of(stretch.side), stretch.arrives
        closes, arrives = (_second(self._problem, max(time, 0)) for time in times)
        road = road_title(self._problem.roads[stretch.road])
        return f"{road} closes at second {closes}, and the truck would reach its end at {arrives}"

    def _report_road(self, rule: Rule, message: str, leg: _Leg, stretch: Stretch) -> None:
        road, turn = road_title(self._problem.roads[stretch.road]), -(-stretch.arrives // self._tick)
        self.report(rule, message, *leg, turn=turn, late=self._roads.lateness(stretch), road=road)

    def _misstated(self, leg: _Leg, stated: int, ends: int, *, is_first: bool) -> None:
        timed, ready = self._timed, self._problem.trucks[leg.truck].ready
        message = f"truck {leg.truck}'s stop at {leg.title} ends on turn {timed(ends)}, not {timed(stated)}"
        hint = f"; the truck is not ready before turn {timed(ready)}" if is_first and ready else ""
        self.report("stated-turn", message + hint, *leg, turn=ends, late=(ends - stated) * self._tick)

    def _board(self, leg: _Leg, number: int, ends: int, seated: int, wheelchairs: int) -> None:
        group, timed = self._problem.groups[number], self._timed
        self._fetched.add(number)
        if group.deadline is not None and ends > group.deadline:
            deadline = timed(group.deadline)
            message = f"{leg.title} is picked up on turn {timed(ends)}, after its deadline of {deadline}"
            self.report("deadline", message, *leg, turn=ends, late=(ends - group.deadline) * self._tick)
        for rule, excess, words in _excesses(self._problem.trucks[leg.truck], seated, wheelchairs):
            if group.wheelchairs if rule == "wheelchairs" else group.size > group.wheelchairs:
                message = f"with {leg.title}, truck {leg.truck} carries {words}"
                self.report(rule, message, *leg, turn=ends, people=excess)


def _excesses(truck: Truck, seated: int, wheelchairs: int) -> Iterator[tuple[Rule, int, str]]:
    if wheelchairs > truck.wheelchairs:
        users = f"{wheelchairs} wheelchair user{'s' * (wheelchairs > 1)}"
        places = f"{truck.wheelchairs or 'no'} wheelchair place{'s' * (truck.wheelchairs > 1)}"
        yield "wheelchairs", wheelchairs - truck.wheelchairs, f"{users}, but has {places}"
    if truck.seats is not None and seated > truck.seats:
        beside = ", beside those in wheelchairs" if wheelchairs else ""
        people = f"{seated} {'person' if seated == 1 else 'people'}"
        yield "seats", seated - truck.seats, f"{people} in {truck.seats} seats{beside}"


def _second(problem: EvacuationProblem, milliseconds: int) -> str:
    of_day = "" if problem.clock is None else f" ({time_after(problem, milliseconds // MILLISECONDS)})"
    return f"{milliseconds / MILLISECONDS:,.10g}{of_day}"


def _destination(problem: EvacuationProblem, leg: _Leg) -> str:
    truck, group, shelter = leg
    if (group is None) == (shelter is None):
        raise IllegalPlanError(f"each stop of truck {truck} must name either a group or a shelter")
    if group is not None and 0 <= group < len(problem.groups):
        return problem.groups[group].at
    if shelter is not None and 0 <= shelter < len(problem.shelters):
        return problem.shelters[shelter].at
    raise IllegalPlanError(f"truck {truck} stops at {leg.title}, which does not exist; they count from 0")
