"""The time-expanded layer: one flow of interchangeable trucks over places and turns, under every rule."""

from collections import defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from ...domains.pickups import NEVER
from ...domains.rescue.task import Paths, RescueTask
from .checkpoints import Checkpoint, checked
from .names import NUMBERED, Names
from .pickups import Pickups

Node = tuple[int, int]  # a place at the end of a turn


class Traffic:
    """Trucks may stand only on `nodes`. `checkpoint` may raise to stop the building.

    From the turn `followed_until` on, a truck may drop out of the model anywhere, which relaxes the rules.
    """

    def __init__(
        self,
        model: CpModel,
        task: RescueTask,
        pickups: Pickups,
        nodes: Iterable[Node],
        *,
        followed_until: int = NEVER,
        names: Names = NUMBERED,
        checkpoint: Checkpoint = lambda: None,
    ) -> None:
        self._model, self._task, self._pickups, self._checkpoint = model, task, pickups, checkpoint
        self.occupied = {
            (place, turn): model.new_bool_var(f"truck_{names.place(place)}_t{turn}")
            for place, turn in checked(nodes, checkpoint)
        }
        self.moves: dict[Node, dict[int, IntVar]] = {}  # by the node left, and the place entered
        self._entering: dict[Node, dict[int, IntVar]] = defaultdict(dict)  # and the other way round
        for node in checked(self.occupied, checkpoint):
            self._create_moves(node, names)

        self._trucks_start_on_their_places()
        self._one_truck_enters_an_occupied_place()
        self._a_truck_moves_on_or_exits(followed_until)
        self._no_truck_stands_on_a_closed_place()
        if not task.may_follow:
            self._no_truck_follows_another()
        self._a_pickup_needs_a_truck()

    def _create_moves(self, node: Node, names: Names) -> None:
        place, turn = node
        self.moves[node] = {}
        for end in dict.fromkeys((place, *self._task.successors[place].tolist())):
            if (end, turn + 1) in self.occupied:
                move = self._model.new_bool_var(f"move_{names.move(place, end)}_t{turn + 1}")
                self.moves[node][end] = self._entering[end, turn + 1][place] = move

    def _trucks_start_on_their_places(self) -> None:
        for place in self._task.starts:
            self._model.add_bool_or([self.occupied.get((place, 0), False)])

    def _one_truck_enters_an_occupied_place(self) -> None:
        """This also forbids collisions."""
        starts = {(place, 0) for place in self._task.starts}
        for node, occupied in checked(self.occupied.items(), self._checkpoint):
            if node not in starts:
                self._model.add_exactly_one([~occupied, *self._entering[node].values()])

    def _a_truck_moves_on_or_exits(self, followed_until: int) -> None:
        """A truck at an exit that makes no move leaves on the next turn."""
        for (place, turn), occupied in checked(self.occupied.items(), self._checkpoint):
            choices = [~occupied, *self.moves[place, turn].values()]
            if self._task.exits[place] or turn >= followed_until:
                self._model.add_at_most_one(choices)
            else:
                self._model.add_exactly_one(choices)

    def _no_truck_stands_on_a_closed_place(self) -> None:
        for (place, turn), occupied in self.occupied.items():
            if turn >= self._task.closes[place]:
                self._model.add_bool_or([~occupied])

    def _no_truck_follows_another(self) -> None:
        for (place, turn), occupied in checked(self.occupied.items(), self._checkpoint):
            arrivals = (move for origin, move in self._entering[place, turn + 1].items() if origin != place)
            self._model.add_at_most_one([occupied, *arrivals])

    def _a_pickup_needs_a_truck(self) -> None:
        for person, on in zip(self._task.people, self._pickups.in_time, strict=True):
            for turn, pickup in on.items():
                self._model.add_implication(pickup, self.occupied.get((person.place, turn), False))

    def the_first_visit_is_the_pickup(self) -> None:
        """Without this a pickup may be declared later than it happens, or not at all, as no optimum does."""
        people = {person.place: number for number, person in enumerate(self._task.people)}
        for (place, turn), occupied in checked(self.occupied.items(), self._checkpoint):
            if place in people and turn <= self._task.people[people[place]].last_turn:
                self._model.add_linear_constraint(self._pickups.turn[people[place]], 1, turn).only_enforce_if(
                    occupied
                )

    def read(self, solver: CpSolver) -> Paths:
        """Each truck's place after each turn, from the start until it leaves."""
        paths = [[place] for place in self._task.starts]
        for path in paths:
            while onward := [
                end for end, move in self.moves[path[-1], len(path) - 1].items() if solver.boolean_value(move)
            ]:
                path.append(onward[0])
        return paths
