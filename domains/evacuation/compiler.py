"""From an evacuation to its task, and from a solver's tours back to a plan."""

from dataclasses import dataclass
from typing import Any

from ..pickups import NEVER, CostCurve, Person
from .leg_table import LegTable, Measured, no_legs
from .network import Network
from .rules import EvacuationProblem, Plan, Stop, Truck
from .single_drives import SingleDrives
from .task import EvacuationTask, Load, Tours, Vehicle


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


def compile_evacuation(problem: EvacuationProblem, shared: Measured | None = None) -> CompiledEvacuation:
    groups, network = problem.groups, Network(problem)
    usable = {number: shelter.at for number, shelter in enumerate(problem.shelters) if shelter.usable}
    trucks = {number: problem.trucks[number] for number in network.trucks_that_get_out()}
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
    last_departures += [
        max(truck.ready for truck in trucks.values() if truck.at == at) for at in places[shelters.stop :]
    ]
    stays = [*map(problem.boarding_of, groups)] + [problem.unloading] * len(shelters)
    heads = tuple(group.size for group in groups)
    resources = 2 if any(group.wheelchairs for group in groups) else 1
    demands = tuple((group.size - group.wheelchairs, group.wheelchairs)[:resources] for group in groups)
    everybody = tuple(sum(demand[at] for demand in demands) for at in range(resources))
    capacities = [problem.shelters[number].capacity for number in usable] or [None]
    vehicles = tuple(
        Vehicle(places.index(truck.at, shelters.start), _capacity(truck, everybody), truck.ready)
        for truck in trucks.values()
    )
    if not usable:
        places.append(problem.trucks[0].at)
    task = EvacuationTask(
        people=people,
        demands=demands,
        heads=heads,
        shelters=shelters,
        rooms=tuple(None if room is None or room >= sum(heads) else room for room in capacities),
        trucks=vehicles or (Vehicle(len(places) - 1, everybody, 0),),
        may_leave_behind=problem.leave_behind,
        legs=LegTable(network, places, last_departures, stays, max(one.ready for one in vehicles), shared)
        if trucks
        else no_legs(len(places), len(stays), len(shelters)),
        soonest=SingleDrives(network, places, stays) if trucks else lambda *_: [],
    )
    return CompiledEvacuation(
        task, tuple(places), tuple(trucks), tuple(usable), len(problem.trucks), len(problem.shelters)
    )


def _capacity(truck: Truck, everybody: Load) -> Load:
    """No more than could be used, so that trucks which differ only beyond that are alike."""
    seats = everybody[0] if truck.seats is None else truck.seats
    return tuple(map(min, (seats, truck.wheelchairs), everybody))
