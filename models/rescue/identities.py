"""Which truck is where, and whom it fetches. The other layers do not tell trucks apart."""

from collections import defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import CpModel, IntVar

from ...domains.rescue.task import RescueTask
from .checkpoints import Checkpoint, checked
from .pickups import Pickups
from .routes import Routes
from .traffic import Node, Traffic


class Identities:
    def __init__(self, model: CpModel, task: RescueTask, pickups: Pickups) -> None:
        self._model, self._task, self._pickups = model, task, pickups
        self.fetched_by = [
            [model.new_bool_var(f"fetched_p{person}_by{truck}") for truck in range(len(task.starts))]
            for person in range(len(task.people))
        ]
        for person, trucks in enumerate(self.fetched_by):
            model.add_exactly_one([*trucks, *pickups.left_behind[person : person + 1]])

    def follow_the_traffic(self, traffic: Traffic, horizon: int, checkpoint: Checkpoint) -> None:
        in_order = sorted(traffic.occupied, key=lambda node: node[1])
        trucks_at = defaultdict(list)
        for truck in range(len(self._task.starts)):
            is_at = self._a_move_carries_its_truck(truck, traffic, checked(in_order, checkpoint))
            self._the_truck_on_the_place_makes_the_pickup(truck, is_at, horizon)
            for node, here in is_at.items():
                trucks_at[node].append(here)
        for node, occupied in checked(traffic.occupied.items(), checkpoint):
            self._model.add_exactly_one([~occupied, *trucks_at[node]])

    def _a_move_carries_its_truck(
        self, truck: int, traffic: Traffic, nodes: Iterable[Node]
    ) -> dict[Node, IntVar]:
        is_at: dict[Node, IntVar] = {}
        arrivals = defaultdict[Node, list[tuple[IntVar, IntVar]]](list)
        for node in nodes:
            if node in arrivals or node == (self._task.starts[truck], 0):
                place, turn = node
                here = is_at[node] = self._model.new_bool_var(f"truck{truck}_at{place}_t{turn}")
                for before, move in arrivals[node]:
                    self._model.add_bool_or([~before, ~move, here])
                if turn:
                    self._model.add_bool_or([~here, *(before for before, _ in arrivals[node])])
                for end, move in traffic.moves[node].items():
                    arrivals[end, turn + 1].append((here, move))
        return is_at

    def _the_truck_on_the_place_makes_the_pickup(
        self, truck: int, is_at: dict[Node, IntVar], horizon: int
    ) -> None:
        """A late pickup needs it on the map at the horizon."""
        stays = [here for (_, turn), here in is_at.items() if turn == horizon]
        for number, person in enumerate(self._task.people):
            fetches = self.fetched_by[number][truck]
            for turn, pickup in self._pickups.on[number].items():
                where = stays if turn > horizon else [is_at.get((person.place, turn), False)]
                self._model.add_bool_or([~pickup, ~fetches, *where])

    def keep_to_the_routes(self, routes: Routes) -> None:
        """Both ends of a leg are one truck's. Otherwise the routes could share the people out differently."""
        people, legs_between = len(self.fetched_by), defaultdict(list)
        for leg, driven in routes.driven.items():
            legs_between[leg.origin, leg.person].append(driven)
        for (origin, person), legs in legs_between.items():
            joined = self._model.new_bool_var(f"joined_s{origin}_p{person}")
            self._model.add_exactly_one([~joined, *legs])
            if origin >= people:
                self._model.add_implication(joined, self.fetched_by[person][origin - people])
                continue
            for before, after in zip(self.fetched_by[origin], self.fetched_by[person], strict=True):
                self._model.add_bool_or([~joined, ~before, after])
                self._model.add_bool_or([~joined, before, ~after])
