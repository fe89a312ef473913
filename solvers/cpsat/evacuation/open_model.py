"""Handles on the model of every evacuation plan, in the scenario's own numbers, for users who add to it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ortools.sat.python.cp_model import CpSolver, IntVar, LinearExpr

from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....domains.evacuation.compiler import CompiledEvacuation
from ....domains.evacuation.task import EvacuationTask, Tours, Vehicle
from ....models.evacuation.flow import Node
from ..changed_model import ChangedModel, Original
from ..tuning import LINEAR_TUNING
from .export import flow_of_every_plan

Place = tuple[str, int]  # "group", "shelter" or "truck" (where it starts), and its number
Drive = tuple[Place, Place, int]  # from, to, and the turn on which the stop there ends


class Drives(Mapping[Drive, IntVar]):
    """It lists the drives that some plan might make. Any other between known places is fixed at 0."""

    def __init__(self, possible: dict[Drive, IntVar], alias: Mapping[Place, Place], zero: IntVar) -> None:
        self._possible, self._alias, self._zero = possible, alias, zero

    def __getitem__(self, key: Drive) -> IntVar:
        try:
            origin, destination, turn = key
            if turn == int(turn) >= 0:
                return self._possible.get((self._alias[origin], self._alias[destination], turn), self._zero)
        except KeyError as unknown:
            raise KeyError(f"{unknown} is not a ('group' | 'shelter' | 'truck', number) here") from None
        except (TypeError, ValueError):
            pass
        raise KeyError(f"write drives[('group', 0), ('shelter', 0), turn], not {key!r}")

    def __contains__(self, key: object) -> bool:
        return key in self._possible

    def __iter__(self) -> Iterator[Drive]:
        return iter(self._possible)

    def __len__(self) -> int:
        return len(self._possible)


class ClosedModel:
    """Raises TooLargeError."""

    def __init__(self, compiled: CompiledEvacuation, horizon: int) -> None:
        task, self._compiled = compiled.task, compiled
        flow = self._flow = flow_of_every_plan(task, horizon)
        model = self.cp_model = flow.model
        zero = model.new_int_var(0, 0, "zero")
        self.left_behind = tuple(flow.left_behind) or (zero,) * len(task.people)
        self.pickup_turn = tuple(self._pickup_turn(group, horizon + 1) for group in range(len(task.people)))
        self.drives = Drives(self._count_drives(), self._aliases(), zero)
        self.length = flow.length
        model.add_max_equality(flow.length, [0, *(head.turn * drive for _, head, drive in flow.arcs())])
        self.lost, self.distress = (
            LinearExpr.weighted_sum([one for _, one in total.terms], [weight for weight, _ in total.terms])
            for total in (flow.lost, flow.distress)
        )
        self.solver: CpSolver | None = None  # that found the last plan
        self._original = Original(
            as_built=model.clone(),
            horizon=horizon,
            lost=flow.lost,
            cost=flow.distress,
            length=flow.length,
            scale=1,
            read=lambda solver: flow.read(solver)[0],
            score=task.score,
            tuning=LINEAR_TUNING,
        )

    def solve(self, task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
        self.solver = None
        run = ChangedModel(self.cp_model, self._original, options, budget)
        claim = run.solve()
        self.solver = run.best.solver if run.best else None
        return claim

    def _pickup_turn(self, group: int, never: int) -> IntVar:
        turn = self.cp_model.new_int_var(0, never, f"pickup_turn_g{group}")
        fetched = LinearExpr.sum([when * fetches for when, fetches in self._flow.pickups[group]])
        self.cp_model.add(turn == fetched + never * self.left_behind[group])
        return turn

    def _count_drives(self) -> dict[Drive, IntVar]:
        arcs: dict[Drive, list[IntVar]] = defaultdict(list)
        for tail, head, drive in self._flow.arcs():
            arcs[self._place(tail), self._place(head), head.turn].append(drive)
        counts = {}
        for (origin, destination, turn), drives in arcs.items():
            most = 1 if "group" in (origin[0], destination[0]) else len(drives)
            name = "drives_{}{}_{}{}_t{}".format(*origin, *destination, turn)
            count = counts[origin, destination, turn] = self.cp_model.new_int_var(0, most, name)
            self.cp_model.add(count == LinearExpr.sum(drives))
        return counts

    def _place(self, node: Node) -> Place:
        compiled, task = self._compiled, self._compiled.task
        if node.is_start:
            return "truck", compiled.truck_numbers[
                task.fleet[Vehicle(node.stop, node.capacity, node.turn)][0]
            ]
        if node.stop in task.shelters:
            return "shelter", compiled.shelter_numbers[node.stop - task.shelters.start]
        return "group", node.stop

    def _aliases(self) -> dict[Place, Place]:
        """Each place stands for itself, but a truck for the first that is like it."""
        compiled, task = self._compiled, self._compiled.task
        counts = {"group": len(task.people), "shelter": compiled.shelter_count, "truck": compiled.fleet_size}
        places = {(word, n): (word, n) for word, count in counts.items() for n in range(count)}
        for number, truck in zip(compiled.truck_numbers, task.trucks, strict=False):
            places["truck", number] = self._place(Node.start_of(truck))
        return places
