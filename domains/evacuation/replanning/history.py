"""What stands of an earlier plan on a turn: the stops that were made, and the legs under way."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....core.breaches import Breach
from ....core.errors import ScenarioError
from ..calls import deadline_of, halt_of
from ..driving import Stretch, road_map_of
from ..referee import Stops, destination, named_way, replay, stay_at
from ..road_records import ways_of
from ..rules import MILLISECONDS, EvacuationProblem, Group, Plan, Stop, Truck
from ..time_words import turn_and_time
from ..ways import Way

_ANY_WAY = Way([], "")


class _Leg(NamedTuple):
    stop: Stop  # with no turn and no way
    way: tuple[Stretch, ...]
    place: str
    arrives: int
    ends: int


@dataclass
class Standing:
    """A truck after the stops that stand."""

    vehicle: Truck
    place: str
    turn: int  # on which the last of them ends, or it is ready
    stops: list[Stop] = field(default_factory=list)
    aboard: list[int] = field(default_factory=list)
    onward: Stops = ()  # what the earlier plan had it do next
    is_broken: bool = False
    is_cut_off: bool = False
    is_turned: bool = False  # it gives up the leg under way


def as_one(problem: EvacuationProblem, numbers: Sequence[int]) -> Group:
    """These groups together, at no place."""
    groups = [problem.groups[number] for number in numbers]
    return Group("", sum(one.size for one in groups), wheelchairs=sum(one.wheelchairs for one in groups))


class History:
    """Raises ScenarioError if the plan cannot have been driven in this scenario, or ends before the turn.

    Without `keeps_legs`, every truck under way halts at the first junction that it can.
    """

    def __init__(
        self, problem: EvacuationProblem, plan: Plan, at: int, broken: Collection[int], *, keeps_legs: bool
    ) -> None:
        self.problem, self.at, self._plan = problem, at, plan
        self._roads, self._tick = road_map_of(problem), problem.turn_seconds * MILLISECONDS
        self.trucks = [Standing(truck, truck.at, truck.ready) for truck in problem.trucks]
        self.received = [0] * len(problem.shelters)
        self.pickups: dict[int, int] = {}  # by group, the turn of its last
        self.has_legs_under_way = False

        legs = [self._follow(number, stops) for number, stops in enumerate(plan)]
        self._require_turn_within_plan()
        self._excuse_overfull_shelters()
        self._require_legal()
        # Those that arrive first have the first claim on a shelter's room.
        for number, leg in sorted(enumerate(legs), key=lambda pair: pair[1].ends if pair[1] else 0):
            truck = self.trucks[number]
            if number in broken and not truck.is_broken:
                self._break_down(truck, leg)
            elif leg and self._is_possible(truck, leg) and (keeps_legs or halt_of(leg.stop)):
                self._make(truck, leg)
                truck.onward, self.has_legs_under_way = truck.onward[1:], True
            elif leg:
                self._turn_round(truck, leg)
            self._settle(truck)

    def room_in(self, shelter: int) -> int | None:
        capacity = self.problem.shelters[shelter].capacity
        return None if capacity is None else max(0, capacity - self.received[shelter])

    def is_stranded(self, number: int) -> bool:
        return not self.trucks[number].stops and number in self._roads.stranded_trucks

    def free_from(self, truck: Standing) -> int:
        return max(truck.turn, self.at)

    @property
    def length(self) -> int:
        stops = (stop for truck in self.trucks for stop in truck.stops)
        return max((stop["turn"] for stop in stops if "shelter" in stop), default=0)

    def continued(self, number: int, onward: Sequence[Stop]) -> tuple[Stop, ...]:
        """A truck's whole day. One that has stood idle halts until now, and so does one that is cut off."""
        truck = self.trucks[number]
        stops = [*truck.stops]
        if (onward and truck.turn < self.at) or (truck.is_cut_off and not self.is_stranded(number)):
            halt = stops.pop() if stops and "halt" in stops[-1] else {"halt": truck.place}
            stops.append(halt | {"turn": self.free_from(truck)})
        return (*stops, *onward)

    def _follow(self, number: int, stops: Stops) -> _Leg | None:
        """Makes the stops that have ended, and gives the leg that is under way."""
        truck = self.trucks[number]
        for index, stop in enumerate(stops):
            truck.onward = stops[index:]
            if truck.turn >= self.at and "breakdown" not in stop:
                return None
            leg = self._leg(number, stop)
            is_last_unloading = "shelter" in stop and any(
                "breakdown" in one for one in stops[index + 1 :][:1]
            )
            if leg.ends > self.at and not (is_last_unloading and leg.arrives <= self.at):
                if "breakdown" not in stop:
                    return leg
                if leg.ends > truck.turn:
                    return None
            self._make(truck, leg)
        truck.onward = ()
        return None

    def _leg(self, number: int, stop: Mapping[str, Any]) -> _Leg:
        problem, truck = self.problem, self.trucks[number]
        bare = {key: stop[key] for key in ("group", "from", "shelter", "halt", "breakdown") if key in stop}
        place, stays = destination(problem, self._plan, number, stop), stay_at(problem, stop)
        for way in self._ways(truck, named := named_way(self._roads, stop), place):
            arrives = -(-way[-1].arrives // self._tick) if way else truck.turn
            ends = stop.get("turn", arrives + stays)
            if named and not halt_of(stop) and min(ends, arrives + stays) > self.at:
                ends = arrives + stays  # it is under way, and may now be slower or quicker
            if ends == arrives + stays or (halt_of(stop) and (ends > arrives or not way)):
                return _Leg(bare, way, place, arrives, ends)
        goal = " ".join(f"{key} {value}" for key, value in bare.items())
        by = f" and ended that stop on turn {turn_and_time(problem, stop['turn'])}" if "turn" in stop else ""
        raise ScenarioError(
            f"the plan does not fit this scenario: truck {number} cannot have left {truck.place} on turn "
            f"{turn_and_time(problem, truck.turn)} for {goal}{by}; give the JSON of the result, and close "
            "a road rather than delete or slow it"
        )

    def _ways(self, truck: Standing, named: Way | None, end: str) -> Iterator[tuple[Stretch, ...]]:
        """Those that it may have taken, the likeliest first. They may have closed since."""
        quickest = self._roads.way(truck.place, truck.turn, end)
        if quickest is not None and (named is None or named.allows(quickest)):
            yield quickest
        for despite_closings in (False, True) if named else (True,):
            way = (named or _ANY_WAY).driven(
                self._roads, truck.place, truck.turn * self._tick, end, despite_closings=despite_closings
            )
            if way is not None:
                yield way

    def _make(self, truck: Standing, leg: _Leg) -> None:
        stop = leg.stop | {"turn": leg.ends}
        if self._is_too_late(leg):
            stop["done"] = leg.ends
        elif not all(map(self._roads.is_open, leg.way)):
            stop["done"] = min(self.at, leg.ends)
        if leg.way != self._roads.way(truck.place, truck.turn, leg.place):
            [stop["roads"]] = ways_of(self._roads, [leg.way])
        if "group" in stop:
            truck.aboard.append(stop["group"])
            self.pickups[stop["group"]] = max(leg.ends, self.pickups.get(stop["group"], 0))
        elif "shelter" in stop:
            self.received[stop["shelter"]] += as_one(self.problem, truck.aboard).size
            truck.aboard = []
        truck.stops.append(stop)
        truck.place, truck.turn, truck.is_broken = leg.place, leg.ends, "breakdown" in stop

    def _is_too_late(self, leg: _Leg) -> bool:
        """For the stop itself, as the scenario is now."""
        if "shelter" in leg.stop:
            return not self.problem.shelters[leg.stop["shelter"]].usable
        if "group" not in leg.stop:
            return False
        deadline = deadline_of(self.problem, leg.stop["group"], leg.place, leg.stop.get("from"))
        return deadline is not None and leg.ends > deadline

    def _is_possible(self, truck: Standing, leg: _Leg) -> bool:
        """A pickup is not, if no shelter could then be reached that has the room."""
        if self._is_too_late(leg) or not all(map(self._roads.is_open, self._ahead(leg))):
            return False
        if "shelter" in leg.stop:
            return self._has_room(leg.stop["shelter"], truck.aboard)
        if "group" not in leg.stop:
            return not self._ahead(leg) or bool(self._shelters_from(leg.place, leg.ends))
        if "from" not in leg.stop and leg.stop["group"] in self.pickups:
            return False
        aboard = [*truck.aboard, leg.stop["group"]]
        return truck.vehicle.takes(as_one(self.problem, aboard)) and any(
            self._has_room(shelter, aboard) for shelter in self._shelters_from(leg.place, leg.ends)
        )

    def _break_down(self, truck: Standing, leg: _Leg | None) -> None:
        """At the last junction that it has passed. If it is unloading, that ends first."""
        if leg and "shelter" in leg.stop and leg.arrives <= self.at and self._is_possible(truck, leg):
            self._make(truck, leg)
            self._halt(truck, "breakdown", (), leg.ends)
        else:
            self._halt(truck, "breakdown", self._behind(leg) if leg else (), self.at)
        truck.onward = ()

    def _turn_round(self, truck: Standing, leg: _Leg) -> None:
        """It halts at the first junction that it can reach and get out of: ahead, or else behind."""
        behind, ahead, now = self._behind(leg), self._ahead(leg), self.at * self._tick
        entered = behind[-1].arrives if behind else truck.turn * self._tick
        choices = [(behind, self.at)]
        if ahead and entered < now:
            road, is_open, returns = ahead[0], self._roads.is_open(ahead[0]), 2 * now - entered
            choices = [((*behind, road), -(-road.arrives // self._tick))] * is_open
            if not (is_open and self.problem.roads[road.road].one_way):
                choices.append((behind, -(-returns // self._tick)))
        safe = (one for one in choices if self._shelters_from(self._end_of(truck, one[0]), one[1]))
        self._halt(truck, "halt", *next(safe, choices[0]))
        truck.is_turned = True

    def _halt(self, truck: Standing, noun: str, way: tuple[Stretch, ...], turn: int) -> None:
        place = self._end_of(truck, way)
        self._make(truck, _Leg({noun: place}, way, place, turn, turn))

    def _settle(self, truck: Standing) -> None:
        truck.onward = [stop for stop in truck.onward if not halt_of(stop)]
        truck.is_cut_off = not truck.is_broken and not self._shelters_from(truck.place, self.free_from(truck))

    def _require_turn_within_plan(self) -> None:
        problem, trucks = self.problem, self.trucks
        for number, truck in enumerate(trucks):
            for stop in truck.onward:
                if "breakdown" in stop:
                    raise ScenarioError(
                        f"in this plan truck {number} breaks down on turn "
                        f"{turn_and_time(problem, stop['turn'])}, so it cannot be planned anew before that"
                    )
        end = max((truck.turn for truck in trucks if truck.stops), default=0)
        if end < self.at and not any(truck.onward for truck in trucks):
            raise ScenarioError(
                f"turn {turn_and_time(problem, self.at)} is past the plan's end, "
                f"on turn {turn_and_time(problem, end)}"
            )

    def _require_legal(self) -> None:
        """Of what was done, only its times are excused."""

        def refuse(breach: Breach) -> None:
            if breach.rule in ("seats", "wheelchairs", "fetched-twice", "transfer"):
                raise ScenarioError(f"the plan does not fit this scenario: {breach.message}")

        replay(self.problem, [truck.stops for truck in self.trucks], on_breach=refuse)

    def _excuse_overfull_shelters(self) -> None:
        for stop in (stop for truck in self.trucks for stop in truck.stops if "shelter" in stop):
            capacity = self.problem.shelters[stop["shelter"]].capacity
            if capacity is not None and self.received[stop["shelter"]] > capacity:
                stop["done"] = stop["turn"]

    def _behind(self, leg: _Leg) -> tuple[Stretch, ...]:
        return tuple(stretch for stretch in leg.way if stretch.arrives <= self.at * self._tick)

    def _ahead(self, leg: _Leg) -> tuple[Stretch, ...]:
        return leg.way[len(self._behind(leg)) :]

    def _end_of(self, truck: Standing, way: Sequence[Stretch]) -> str:
        return self._roads.far_end(way[-1].side) if way else truck.place

    def _shelters_from(self, place: str, turn: int) -> list[int]:
        arrivals, shelters = self._roads.arrival_turns(place, turn, self._roads.havens), self.problem.shelters
        return [number for number, one in enumerate(shelters) if one.usable and arrivals[one.at] is not None]

    def _has_room(self, shelter: int, aboard: Sequence[int]) -> bool:
        return (room := self.room_in(shelter)) is None or as_one(self.problem, aboard).size <= room
