"""From an evacuation to its task, and from a solver's tours back to a plan."""

from dataclasses import dataclass

from ..pickups import NEVER, CostCurve, Person
from .leg_table import LegTable
from .rules import EvacuationProblem, Plan
from .task import EvacuationTask, Tours, Vehicle


@dataclass(frozen=True)
class CompiledEvacuation:
    task: EvacuationTask
    stop_places: tuple[str, ...]

    def plan_of(self, solution: Tours) -> Plan:
        groups = len(self.task.people)
        return tuple(
            tuple(
                {"group": stop, "turn": turn} if stop < groups else {"shelter": stop - groups, "turn": turn}
                for stop, turn in tour
            )
            for tour in solution
        )


def compile_evacuation(problem: EvacuationProblem) -> CompiledEvacuation:
    groups = problem.groups
    places = [one.at for one in groups] + [one.at for one in problem.shelters]
    shelters = range(len(groups), len(places))
    for truck in problem.trucks:
        if truck.at not in places[shelters.start :]:
            places.append(truck.at)
    people = tuple(
        Person(
            place=stop,
            weight=group.weight,
            last_turn=NEVER if group.deadline is None else max(group.deadline, 0),
            cost=CostCurve((1,), (group.weight,), (group.weight,)),
        )
        for stop, group in enumerate(groups)
    )
    last_departures = [person.last_turn for person in people] + [NEVER] * len(shelters)
    last_departures += [0] * (len(places) - shelters.stop)
    stays = [problem.boarding] * len(groups) + [problem.unloading] * len(shelters)
    everybody = sum(group.size for group in groups)
    task = EvacuationTask(
        people=people,
        sizes=tuple(group.size for group in groups),
        shelters=shelters,
        trucks=tuple(
            Vehicle(places.index(truck.at, shelters.start), min(truck.seats or everybody, everybody))
            for truck in problem.trucks
        ),
        may_leave_behind=problem.leave_behind,
        legs=LegTable(problem, places, last_departures, stays),
    )
    return CompiledEvacuation(task, tuple(places))
