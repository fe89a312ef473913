"""Why a group cannot be saved, or a truck cannot get out, even with nothing else to do."""

from .driving import Drives, road_map_of
from .rules import EvacuationProblem
from .titles import title

_NO_SHELTER = "no shelter is usable"


class Obstacles:
    def __init__(self, problem: EvacuationProblem, horizon: int | None) -> None:
        self._problem, self._horizon, self._roads = problem, horizon, road_map_of(problem)
        stranded = self._roads.stranded_trucks
        self._trucks = [truck for number, truck in enumerate(problem.trucks) if number not in stranded]
        self._from_start = {at: self._roads.leaving(at, 0) for at in {truck.at for truck in self._trucks}}

    def against_truck(self, number: int) -> str | None:
        start = self._problem.trucks[number].at
        if start in self._roads.havens or number in self._roads.stranded_trucks:
            return None
        return self._against_getting_out(self._from_start[start])

    def earliest_pickup(self, number: int) -> int | None:
        problem, group = self._problem, self._problem.groups[number]
        starts = {truck.at for truck in self._trucks if (truck.seats or group.size) >= group.size}
        arrivals = (self._from_start[start].arrival_turn(group.at) for start in starts)
        return min((turn + problem.boarding for turn in arrivals if turn is not None), default=None)

    def against_group(self, number: int) -> str | None:
        group = self._problem.groups[number]
        if group.deadline is not None and group.deadline < 1:
            return "its deadline has passed when the trucks start"
        if not self._roads.havens:
            return _NO_SHELTER
        if not self._trucks:
            return "every truck is stranded"
        if (pickup := self.earliest_pickup(number)) is None:
            return "no open road leads there from a truck that has the seats" + (
                " and is not stranded" if self._roads.stranded_trucks else ""
            )
        if group.deadline is not None and pickup > group.deadline:
            return f"its earliest pickup is on turn {pickup}, after its deadline of {group.deadline}"
        against = self._against_getting_out(self._roads.leaving(group.at, pickup))
        return against and f"after its earliest pickup, on turn {pickup}, {against}"

    def _against_getting_out(self, drives: Drives) -> str | None:
        arrivals = map(drives.arrival_turn, self._roads.havens)
        if (arrives := min((turn for turn in arrivals if turn is not None), default=None)) is None:
            usable = "" if all(one.usable for one in self._problem.shelters) else " that is usable"
            return f"no open road leads to a shelter{usable}"
        if self._horizon is not None and (ends := arrives + self._problem.unloading) > self._horizon:
            return (
                f"unloading at the nearest shelter ends on turn {ends}, past the horizon of {self._horizon}"
            )
        return None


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
            return f"{title('group', number, group.name)} cannot be saved: {against}; {hint}"
    within = "" if horizon is None else f" within the horizon of {horizon}"
    return f"each group can be saved, but not all of them together{within}; leave_behind: true saves the most"
