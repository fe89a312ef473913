"""Replays an evacuation plan on the scenario's own roads. Its messages count from 0, as plans do."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple, NoReturn

from ...core.breaches import Breach, Rule
from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .calls import HALTS, Call, deadline_of, halt_of, left_aboard, rescues
from .driving import RoadMap, Stretch, road_map_of
from .road_records import directions_by
from .road_words import RoadWords
from .rules import MILLISECONDS, EvacuationProblem, Truck
from .time_words import time_after, time_of_day, turn_and_time
from .titles import group_name, road_title
from .ways import Way

Stops = Sequence[Mapping[str, Any]]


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
    A stop may leave its turn unsaid. It takes the quickest open way, unless it has a Way under "way",
    or its "roads".
    """
    referee = _Referee(problem, roads or road_map_of(problem), on_breach)
    if not any(shelter.usable for shelter in problem.shelters):
        referee.report("no-shelter", "no shelter is usable, so no plan is legal")
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(f"the plan has stops for {len(plan)} trucks, not {len(problem.trucks)}")
    days = tuple(tuple(referee.drive(plan, truck)) for truck in range(len(plan)))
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
    days = replay(problem, plan, horizon)
    pickups = {group: call.ends for group, (_, call) in rescues(days).items()}
    weights = [group.size * group.priority for group in problem.groups]
    distress = sum(weight * pickups.get(group, 0) for group, weight in enumerate(weights))
    lost = sum(weight for group, weight in enumerate(weights) if group not in pickups)
    return Score(Fraction(distress), max(map(_length_of, days), default=0), lost)


def named_way(roads: RoadMap, stop: Mapping[str, Any]) -> Way | None:
    if "way" in stop or "roads" not in stop:
        return stop.get("way")
    return Way([directions_by(roads, stop["roads"])], "remove its 'roads'")


def _length_of(day: Sequence[Call]) -> int:
    """To the end of its last unloading, or of a day that wrongly ends with a pickup."""
    if day and not day[-1].halt:
        return day[-1].ends
    return max((call.ends for call in day if call.shelter is not None), default=0)


class _Leg(NamedTuple):
    """Who drives where. To a halt, neither `group` nor `shelter` is set."""

    truck: int
    group: int | None
    shelter: int | None

    @property
    def title(self) -> str:
        if self.group is None:
            return "its halt" if self.shelter is None else f"shelter {self.shelter}"
        return f"group {self.group}"


class _Referee:
    def __init__(
        self, problem: EvacuationProblem, roads: RoadMap, on_breach: Callable[[Breach], None]
    ) -> None:
        self._problem, self._roads, self._on_breach = problem, roads, on_breach
        self._tick, self._timed = problem.turn_seconds * MILLISECONDS, partial(turn_and_time, problem)
        self._fetched: set[tuple[int, int | None]] = set()  # each group, and any broken truck that it left

    @cached_property
    def _road_words(self) -> RoadWords:
        return RoadWords(self._roads.problem)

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
        road: int | None = None,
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
                road=None if road is None else road_title(problem.roads[road]),
                stretch=None if road is None else self._road_words.of(road),
                turn=turn,
                time=time_of_day(problem, turn),
                minutes=None if late is None else -(-100 * late // (60 * MILLISECONDS)) / 100,
                people=who.size if who and people is None else people,
            )
        )

    def drive(self, plan: Sequence[Stops], truck: int) -> Iterator[Call]:
        problem, vehicle, stops = self._problem, self._problem.trucks[truck], plan[truck]
        if not stops and truck in self._roads.stranded_trucks:
            return
        place, turn, halt = vehicle.at, vehicle.ready, None
        load = wheelchairs = 0
        slips = {0}  # turns by which the plan has been out; later stops that are out by as much only follow
        for index, stop in enumerate(stops):
            if halt == "breakdown":
                raise IllegalPlanError(f"truck {truck} has a stop after its breakdown")
            leg = _Leg(truck, group := stop.get("group"), shelter := stop.get("shelter"))
            there, halt, done = destination(problem, plan, truck, stop), halt_of(stop), stop.get("done")
            way, is_as_planned = self._way(leg, named_way(self._roads, stop), place, turn, there, done)
            arrives = -(-way[-1].arrives // self._tick) if way else turn
            if halt == "breakdown" and not (index or way):  # it need not be ready for that
                turn = arrives = min(turn, max(stop.get("turn", turn), 0))
            ends = max(arrives, stop.get("turn", 0)) if halt else arrives + stay_at(problem, stop)
            if (slip := ends - stop.get("turn", ends)) not in slips and is_as_planned:
                self._misstated(leg, stop["turn"], ends, is_first=turn == vehicle.ready)
            slips.add(slip)
            call = Call(group, shelter, there, turn, arrives, ends, load, way, wheelchairs)
            call = call._replace(halt=halt, source=stop.get("from"), done=done)
            if shelter is not None:
                if not (problem.shelters[shelter].usable or _is_history(call)):
                    message = f"truck {truck} stops at {leg.title}, which is not usable"
                    self.report("unusable-shelter", message, *leg, people=load)
                load = wheelchairs = 0
            elif (group, call.source) in self._fetched:
                self.report("fetched-twice", f"{leg.title} is picked up twice", *leg, turn=ends)
            elif group is not None:
                load += problem.groups[group].size
                wheelchairs += problem.groups[group].wheelchairs
                self._board(leg, group, call, load - wheelchairs, wheelchairs)
            yield call._replace(load=load, wheelchairs=wheelchairs)
            place, turn = there, ends
        is_sheltered = not load and place in self._roads.havens
        # A call at a shelter that is not usable has been reported, unless it is history.
        is_told = bool(stops) and "shelter" in stops[-1] and "done" not in stops[-1]
        if not (is_sheltered or is_told or halt == "breakdown" or (halt and self._is_cut_off(place, turn))):
            hint = "; it is stranded, so it may have no stops" if truck in self._roads.stranded_trucks else ""
            usable = "" if all(one.usable for one in problem.shelters) else " that is usable"
            message = f"truck {truck} does not end at a shelter{usable}{hint}"
            self.report("no-shelter", message, truck, turn=turn, people=load)

    def judge_whole(self, days: Days, horizon: int | None) -> None:
        problem = self._problem
        self._judge_transfers(days)
        for group in (
            () if problem.leave_behind else sorted(set(range(len(problem.groups))) - {*rescues(days)})
        ):
            self.report(
                "left-behind", f"group {group} is left behind, but leave_behind is false", group=group
            )
        calls = (pair for day in days for pair in pairwise(day))
        judged = {call.shelter for before, call in calls if before.load and not _is_history(call)}
        for number, (shelter, heads) in enumerate(
            zip(problem.shelters, sheltered(problem, days), strict=True)
        ):
            if shelter.capacity is not None and (excess := heads - shelter.capacity) > 0 and number in judged:
                message = (
                    f"shelter {number} is over its capacity of {shelter.capacity} by {excess}: "
                    f"the trucks unload {heads} there"
                )
                self.report("capacity", message, shelter=number, people=excess)
        lengths = dict(enumerate(map(_length_of, days)))
        for truck, length in sorted(lengths.items(), key=lambda pair: -pair[1]):
            if horizon is not None and length > horizon:
                message = (
                    f"truck {truck} takes {length} turns, which passes the horizon of {self._timed(horizon)}"
                )
                self.report("horizon", message, truck, turn=length, late=(length - horizon) * self._tick)

    def _judge_transfers(self, days: Days) -> None:
        for truck, call in ((truck, call) for truck, day in enumerate(days) for call in day):
            if call.source is None:
                continue
            broken, fetches = days[call.source], f"truck {truck} fetches group {call.group}"
            if call.group not in (pickup.group for pickup in left_aboard(broken)):
                message = f"{fetches} from truck {call.source}, which did not have it aboard"
                self.report("transfer", message, truck, call.group, turn=call.ends)
            elif call.arrives < broken[-1].ends:
                turn = self._timed(broken[-1].ends)
                message = f"{fetches} before truck {call.source} breaks down, on turn {turn}"
                self.report("transfer", message, truck, call.group, turn=call.ends)

    def _is_cut_off(self, place: str, turn: int) -> bool:
        return set(self._roads.arrival_turns(place, turn, self._roads.havens).values()) <= {None}

    def _way(
        self, leg: _Leg, named: Way | None, start: str, turn: int, end: str, done: int | None
    ) -> tuple[tuple[Stretch, ...], bool]:
        """Also whether the plan's turn for the stop can be held against it."""
        roads, whose = self._roads, f"truck {leg.truck}'s way to {leg.title}"
        way = roads.way(start, turn, end)
        if way is not None and (not named or named.allows(way)):
            return way, True
        if named:
            remedy = f"to let it take any open way, {named.remedy}"
            driven = partial(named.driven, roads, start, turn * self._tick, end)
            if (own := driven()) is not None or (own := driven(despite_closings=True)) is not None:
                judged = [one for one in own if done is None or one.arrives > done * self._tick]
                for stretch in self._too_late(judged):
                    message = f"{whose} takes a road that has closed: {self._closing(stretch)}; {remedy}"
                    self._report_road("closed-road", message, leg, stretch)
                return own, True
            cause = f"do not lead there from {start}, or are no longer in the scenario"
            self.report("unknown-way", f"the roads named as {whose} {cause}; {remedy}", *leg, turn=turn)
        if way is not None:
            return way, False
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
        closes = _instant(self._problem, max(self._roads.closing_of(stretch.side), 0), math.floor)
        arrives = _instant(self._problem, stretch.arrives, math.ceil)
        road = road_title(self._problem.roads[stretch.road])
        return f"{road} closes at {closes}, and the truck would reach its end at {arrives}"

    def _report_road(self, rule: Rule, message: str, leg: _Leg, stretch: Stretch) -> None:
        turn = -(-stretch.arrives // self._tick)
        self.report(rule, message, *leg, turn=turn, late=self._roads.lateness(stretch), road=stretch.road)

    def _misstated(self, leg: _Leg, stated: int, ends: int, *, is_first: bool) -> None:
        timed, ready = self._timed, self._problem.trucks[leg.truck].ready
        message = f"truck {leg.truck}'s stop at {leg.title} ends on turn {timed(ends)}, not {timed(stated)}"
        hint = f"; the truck is not ready before turn {timed(ready)}" if is_first and ready else ""
        self.report("stated-turn", message + hint, *leg, turn=ends, late=(ends - stated) * self._tick)

    def _board(self, leg: _Leg, number: int, call: Call, seated: int, wheelchairs: int) -> None:
        group, timed, ends = self._problem.groups[number], self._timed, call.ends
        self._fetched.add((number, call.source))
        deadline = deadline_of(self._problem, number, call.place, call.source)
        if deadline is not None and ends > deadline and not _is_history(call):
            message = (
                f"{leg.title} is picked up on turn {timed(ends)}, after its deadline of {timed(deadline)}"
            )
            self.report("deadline", message, *leg, turn=ends, late=(ends - deadline) * self._tick)
        for rule, excess, words in _excesses(self._problem.trucks[leg.truck], seated, wheelchairs):
            if group.wheelchairs if rule == "wheelchairs" else group.size > group.wheelchairs:
                message = f"with {leg.title}, truck {leg.truck} carries {words}"
                self.report(rule, message, *leg, turn=ends, people=excess)


def _is_history(call: Call) -> bool:
    return call.done is not None and call.ends <= call.done


def _excesses(truck: Truck, seated: int, wheelchairs: int) -> Iterator[tuple[Rule, int, str]]:
    if wheelchairs > truck.wheelchairs:
        users = f"{wheelchairs} wheelchair user{'s' * (wheelchairs > 1)}"
        places = f"{truck.wheelchairs or 'no'} wheelchair place{'s' * (truck.wheelchairs > 1)}"
        yield "wheelchairs", wheelchairs - truck.wheelchairs, f"{users}, but has {places}"
    if truck.seats is not None and seated > truck.seats:
        beside = ", beside those in wheelchairs" if wheelchairs else ""
        people = f"{seated} {'person' if seated == 1 else 'people'}"
        yield "seats", seated - truck.seats, f"{people} in {truck.seats} seats{beside}"


def _instant(problem: EvacuationProblem, milliseconds: int, rounded: Callable[[float], int]) -> str:
    seconds = milliseconds / MILLISECONDS
    return f"second {seconds:,.10g}" if problem.clock is None else time_after(problem, rounded(seconds))


def destination(
    problem: EvacuationProblem, plan: Sequence[Stops], truck: int, stop: Mapping[str, Any]
) -> str:
    """Raises IllegalPlanError if there is no such place."""
    nouns = [noun for noun in ("group", "shelter", *HALTS) if stop.get(noun) is not None]
    if len(nouns) != 1:
        raise IllegalPlanError(f"each stop of truck {truck} must name either a group or a shelter")
    [noun], source = nouns, stop.get("from")
    if noun in HALTS:
        if stop[noun] not in problem.places:
            raise IllegalPlanError(f"truck {truck} halts at {stop[noun]!r:.40}, which is no end of a road")
        return str(stop[noun])
    listed = problem.groups if noun == "group" else problem.shelters
    if not 0 <= stop[noun] < len(listed):
        raise IllegalPlanError(
            f"truck {truck} stops at {noun} {stop[noun]}, which does not exist; they count from 0"
        )
    if source is None:
        return str(listed[stop[noun]].at)
    if not (0 <= source < len(plan) and plan[source] and "breakdown" in plan[source][-1]):
        raise IllegalPlanError(f"truck {truck} fetches people from truck {source}, which does not break down")
    return destination(problem, plan, source, {"breakdown": plan[source][-1]["breakdown"]})


def stay_at(problem: EvacuationProblem, stop: Mapping[str, Any]) -> int:
    """The turns of boarding or unloading."""
    if (group := stop.get("group")) is not None:
        return problem.boarding_of(problem.groups[group])
    return 0 if halt_of(stop) else problem.unloading
