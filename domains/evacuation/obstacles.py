"""Why a group cannot be saved, or a truck cannot get out, even with nothing else to do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial

from .driving import road_map_of
from .rules import EvacuationProblem, Group, Truck
from .time_words import moment, time_of_day, turn_and_time, when
from .titles import binding_fire, group_name, title

_NO_SHELTER = "no shelter is usable"
PARTS_HINT = " ('parts' would divide the group)"
_FULL = "every shelter that can be reached is full"


class Obstacles:
    def __init__(self, problem: EvacuationProblem, horizon: int | None, *, are_busy: bool = False) -> None:
        """`are_busy` says that it is earlier work that keeps the trucks until they are ready."""
        self._ready = "free" if are_busy else "ready"
        self._problem, self._horizon, self._roads = problem, horizon, road_map_of(problem)
        stranded = self._roads.stranded_trucks
        self._trucks = [truck for number, truck in enumerate(problem.trucks) if number not in stranded]
        self._from_start = cache(self._roads.leaving)
        self._arrivals_at_shelters = cache(partial(self._roads.arrival_turns, towards=self._roads.havens))

    def against_truck(self, number: int) -> str | None:
        truck = self._problem.trucks[number]
        if truck.at in self._roads.havens or number in self._roads.stranded_trucks:
            return None
        against = self.against_getting_out(truck.at, truck.ready, 0)
        if against and truck.ready:
            return f"it is {self._ready} {when(self._problem, truck.ready)}, and {against}"
        return against

    def earliest_pickup(self, number: int) -> int | None:
        group = self._problem.groups[number]
        arrives = self._arrival(group, self._able(group))
        return None if arrives is None else arrives + self._problem.boarding_of(group)

    def against_group(self, number: int) -> str | None:
        problem, group = self._problem, self._problem.groups[number]
        under = f", under the fire '{fire}'" if (fire := binding_fire(problem, "groups", number)) else ""
        if group.deadline is not None and group.deadline < 1:
            return f"its deadline has passed when the trucks start{under}"
        if not self._roads.havens:
            return _NO_SHELTER
        if not self._trucks:
            return "every truck is stranded"
        if (pickup := self.earliest_pickup(number)) is None:
            return self._against_coming(group)
        if group.deadline is not None and pickup > group.deadline:
            return self._against_being_in_time(group, pickup, group.deadline) + under
        if (against := self._against_saving(group, pickup)) is None:
            return None
        return (
            f"{self._what_delays(group, pickup)}after its earliest pickup, {when(problem, pickup)}, {against}"
        )

    def shelters_in_reach(self, number: int) -> frozenset[int]:
        """Those at which the group could be unloaded in time, whatever their room."""
        if (pickup := self.earliest_pickup(number)) is None:
            return frozenset()
        ends = self._unloadings(self._problem.groups[number].at, pickup)
        return frozenset(at for at, turn in ends.items() if self._horizon is None or turn <= self._horizon)

    def against_finding_room(self, number: int, received: Sequence[int]) -> str | None:
        """Beside a plan whose shelters have received so many."""
        shelters, size = self._problem.shelters, self._problem.groups[number].size
        if all(shelter.capacity is None for shelter in shelters):
            return None
        capacities = {at: shelters[at].capacity for at in self.shelters_in_reach(number)}
        most = max(size if room is None else room - received[at] for at, room in capacities.items())
        return None if most >= size else _FULL + f" or has room for only {most:,} more" * (most > 0)

    def who_could_save(self, number: int) -> str:
        group = self._problem.groups[number]
        is_for_places = len(self._able(group)) < len(self._seated(group))
        return f"only a truck with {_places(group)}" if is_for_places else "a truck"

    def _able(self, group: Group) -> list[Truck]:
        return [truck for truck in self._trucks if truck.takes(group)]

    def _seated(self, group: Group) -> list[Truck]:
        """Those that could take it, if they had the wheelchair places."""
        return [truck for truck in self._trucks if truck._replace(wheelchairs=group.wheelchairs).takes(group)]

    def _arrival(self, group: Group, trucks: Iterable[Truck]) -> int | None:
        turns = (self._from_start(truck.at, truck.ready).arrival_turn(group.at) for truck in trucks)
        return min((turn for turn in turns if turn is not None), default=None)

    def _would_save(self, group: Group, trucks: Iterable[Truck], boarding: int) -> bool:
        if (arrives := self._arrival(group, trucks)) is None:
            return False
        is_in_time = group.deadline is None or arrives + boarding <= group.deadline
        return is_in_time and self._against_saving(group, arrives + boarding) is None

    def _against_coming(self, group: Group) -> str:
        able, seated = self._able(group), self._seated(group)
        if not any(truck.takes(group) for truck in self._problem.trucks):
            return f"no truck has {_needs(group)}"
        if not able and group.wheelchairs:
            return f"every truck that has {_needs(group)} is stranded"
        if late := [truck.ready for truck in able if self._arrival(group, _all_ready([truck])) is not None]:
            trucks, first = self._only_trucks(group), moment(self._problem, min(late))
            late_trucks = f"{trucks} that could get there are not {self._ready} before {first}"
            return f"{late_trucks}, too late for the roads"
        needs = _places(group) if self._arrival(group, seated) is not None else "the seats"
        return f"no open road leads there from a truck that has {needs}" + (
            " and is not stranded" if self._roads.stranded_trucks else ""
        )

    def _against_being_in_time(self, group: Group, pickup: int, deadline: int) -> str:
        problem = self._problem
        return (
            f"{self._what_delays(group, pickup)}its earliest pickup is {when(problem, pickup)}, "
            f"after its deadline of {time_of_day(problem, deadline) or deadline}"
        )

    def _what_delays(self, group: Group, pickup: int) -> str:
        """A reason's opening. It names a rule only if, without that rule, a truck could save the group."""
        problem, able, boarding = self._problem, self._able(group), self._problem.boarding_of(group)
        comes, causes = moment(problem, pickup - boarding), []
        if len(able) < len(seated := self._seated(group)) and self._would_save(group, seated, boarding):
            causes.append(f"the only trucks with {_places(group)} cannot come before {comes}")
        elif any(truck.ready for truck in able) and self._would_save(group, _all_ready(able), boarding):
            causes.append(
                f"{self._only_trucks(group)} that could save it are {self._ready} too late "
                f"to come before {comes}"
            )
        if boarding > problem.boarding and self._would_save(group, able, problem.boarding):
            minutes = round(boarding * problem.turn_seconds / 60, 2)
            takes = f"{boarding} turns" if problem.clock is None else f"{minutes:g} min"
            causes.append(f"its boarding takes {takes} from {comes}, and cannot end in time")
        return "; ".join(causes) + ": " if causes else ""

    def _only_trucks(self, group: Group) -> str:
        is_for_places = len(self._able(group)) < len(self._seated(group))
        return "the only trucks" + f" with {_places(group)}" * is_for_places

    def _against_saving(self, group: Group, pickup: int) -> str | None:
        return self.against_getting_out(group.at, pickup, group.size)

    def _unloadings(self, place: str, turn: int) -> dict[int, int]:
        """By usable shelter that can be reached, the turn on which unloading ends."""
        arrivals, shelters = self._arrivals_at_shelters(place, turn), enumerate(self._problem.shelters)
        turns = {at: arrivals[shelter.at] for at, shelter in shelters if shelter.usable}
        return {at: turn + self._problem.unloading for at, turn in turns.items() if turn is not None}

    def against_getting_out(self, place: str, turn: int, people: int) -> str | None:
        problem, unloadings = self._problem, self._unloadings(place, turn)
        if not unloadings:
            usable = "" if all(one.usable for one in problem.shelters) else " that is usable"
            return f"no open road leads to a shelter{usable}"
        rooms = {at: problem.shelters[at].capacity for at in unloadings}
        roomy = [unloadings[at] for at, room in rooms.items() if room is None or room >= people]
        if not roomy:
            hint = PARTS_HINT * any(rooms.values())
            return f"no shelter that can be reached has room for {people:,}{hint}"
        if self._horizon is not None and (ends := min(roomy)) > self._horizon:
            nearest = "the nearest shelter" + " with the room" * (ends > min(unloadings.values()))
            horizon = turn_and_time(problem, self._horizon)
            return f"unloading at {nearest} ends {when(problem, ends)}, past the horizon of {horizon}"
        return None


def _all_ready(trucks: Iterable[Truck]) -> list[Truck]:
    return [truck._replace(ready=0) for truck in trucks]


def _places(group: Group) -> str:
    return "a wheelchair place" if group.wheelchairs == 1 else f"{group.wheelchairs:,} wheelchair places"


def _needs(group: Group) -> str:
    seats = group.size - group.wheelchairs
    needs = [f"{seats:,} seat{'s' * (seats > 1)}"] * (seats > 0) + [_places(group)] * (group.wheelchairs > 0)
    return " and ".join(needs)


def explain_no_plan(problem: EvacuationProblem, horizon: int | None) -> str | None:
    if not road_map_of(problem).havens:
        return _NO_SHELTER
    obstacles = Obstacles(problem, horizon)
    for number, truck in enumerate(problem.trucks):
        if against := obstacles.against_truck(number):
            return f"{title('truck', number, truck.name)} cannot get out: {against}"
    if problem.leave_behind:
        return None
    hint = "with leave_behind: true the others can be planned for"
    for number, group in enumerate(problem.groups):
        if against := obstacles.against_group(number):
            return f"{title('group', number, group_name(group))} cannot be saved: {against}; {hint}"
    within = "" if horizon is None else f" within the horizon of {turn_and_time(problem, horizon)}"
    cause = (
        _too_little_room(problem, obstacles)
        or f"each group can be saved, but not all of them together{within}"
    )
    return f"{cause}; leave_behind: true saves the most"


def _too_little_room(problem: EvacuationProblem, obstacles: Obstacles) -> str | None:
    """Some shelters hold fewer people than can reach no other."""
    if all(shelter.capacity is None for shelter in problem.shelters):
        return None
    people = Counter[frozenset[int]]()
    for number, group in enumerate(problem.groups):
        people[obstacles.shelters_in_reach(number)] += group.size
    for shelters in (frozenset[int]().union(*people), *people):
        rooms = [problem.shelters[at].capacity for at in shelters]
        need = sum(count for reach, count in people.items() if reach <= shelters)
        if None not in rooms and (room := sum(filter(None, rooms))) < need:
            names = " and ".join(title("shelter", at, problem.shelters[at].name) for at in sorted(shelters))
            return (
                f"{_FULL} before all are in: {need:,} people can reach only {names}, with room for {room:,}"
            )
    return None
