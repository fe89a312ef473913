"""From an evacuation to its task, and from a solver's tours back to a plan."""

from dataclasses import dataclass
from typing import Any

from ..pickups import NEVER, CostCurve, Person
from .leg_table import LegTable, Network, no_legs
from .rules import EvacuationProblem, Plan, Stop
from .task import EvacuationTask, Tours, Vehicle


@dataclass(frozen=True)
class CompiledEvacuation:
    """The task lacks stranded trucks and unusable shelters.

    Solvers expect one of each. So where no truck is left, a stand-in that cannot move takes their place.
    It stands at a shelter if any is usable, which leaves the empty plan, and otherwise there is no plan.
    """

    task: EvacuationTask
    stop_places: tuple[str, ...]
    truck_numbers: tuple[int, ...]  # the scenario's, of the task's trucks; none for the stand-in
    shelter_numbers: tuple[int, ...]
    fleet_size: int  # the scenario's
    shelter_count: int  # likewise

    def plan_of(self, solution: Tours) -> Plan:
        tours = dict(zip(self.truck_numbers, solution, strict=False))
        return tuple(
            tuple(self._stop(*visit) for visit in tours.get(truck, ())) for truck in range(self.fleet_size)
        )

    def proof_of(self, proof: dict[str, Any]) -> dict[str, Any]:
        """A proof names only groups and turns, which the task numbers as the scenario does."""
        return proof

    def _stop(self, stop: int, turn: int) -> Stop:
        if stop in self.task.shelters:
            return {"shelter": self.shelter_numbers[stop - self.task.shelters.start], "turn": turn}
        return {"group": stop, "turn": turn}


def compile_evacuation(problem: EvacuationProblem) -> CompiledEvacuation:
    groups, network = problem.groups, Network(problem)
    usable = {number: shelter.at for number, shelter in enumerate(problem.shelters) if shelter.usable}
    ways_out = network.leading_to(usable.values(), (truck.at for truck in problem.trucks))
    trucks = {number: truck for number, truck in enumerate(problem.trucks) if truck.at in ways_out}
    places = [one.at for one in groups] + ([*usable.values()] or [problem.shelters[0].at])
    shelters = range(len(groups), len(places))
    for truck in trucks.values():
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
    vehicles = tuple(
        Vehicle(places.index(truck.at, shelters.start), min(truck.seats or everybody, everybody))
        for truck in trucks.values()
    )
    if not usable:
        places.append(problem.trucks[0].at)
    task = EvacuationTask(
        people=people,
        sizes=tuple(group.size for group in groups),
        shelters=shelters,
        trucks=vehicles or (Vehicle(len(places) - 1, everybody),),
        may_leave_behind=problem.leave_behind,
        legs=LegTable(network, places, last_departures, stays)
        if trucks
        else no_legs(len(places), len(stays)),
    )
    return CompiledEvacuation(
        task, tuple(places), tuple(trucks), tuple(usable), len(problem.trucks), len(problem.shelters)
    )
