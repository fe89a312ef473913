"""The places that trucks visit after the horizon, and in what order. Collisions are ignored.

Under constraints a truck may be unable to cross a region, so the aftermath alone would promise too much.
"""

from collections import defaultdict
from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from ...domains.pickups import NEVER
from ...domains.rescue.task import NO_PLACE, RescueTask
from .pickups import Pickups


class LaterVisits:
    """`standing` says of each place whether a truck is there at the horizon. No plan lasts until `never`."""

    def __init__(
        self, model: CpModel, task: RescueTask, standing: Sequence[IntVar], horizon: int, never: int
    ) -> None:
        self._model, self._task, self._standing, self._never = model, task, standing, never
        self.visited = [model.new_bool_var(f"later_at{place}") for place in range(task.places)]
        self._turn = [  # of the first such visit
            model.new_int_var(horizon + 1, never, f"later_turn_at{place}") for place in range(task.places)
        ]
        self._moves = [
            (origin, end)
            for origin, ends in enumerate(task.successors.tolist())
            for end in ends
            if end != NO_PLACE
        ]
        for visited, turn, closes in zip(self.visited, self._turn, task.closes.tolist(), strict=True):
            model.add(turn < min(closes, never)).only_enforce_if(visited)
            model.add(turn == never).only_enforce_if(~visited)
        self._a_visit_follows_one_next_door()
        self._trucks_drive_over_visited_places_to_an_exit()

    def _a_visit_follows_one_next_door(self) -> None:
        causes = [[standing] for standing in self._standing]
        for origin, end in self._moves:
            follows = self._model.new_bool_var(f"later_at{end}_after{origin}")
            self._model.add_implication(follows, self.visited[origin])
            self._model.add(self._turn[origin] < self._turn[end]).only_enforce_if(follows)
            causes[end] += follows, self._standing[origin]
        for visited, its_causes in zip(self.visited, causes, strict=True):
            self._model.add_bool_or([~visited, *its_causes])

    def _trucks_drive_over_visited_places_to_an_exit(self) -> None:
        entering, leaving = defaultdict(list), defaultdict(list)
        for origin, end in self._moves:
            trucks = self._model.new_int_var(0, len(self._task.starts), f"later_from{origin}_to{end}")
            self._model.add(trucks == 0).only_enforce_if(~self.visited[end])
            leaving[origin].append(trucks)
            entering[end].append(trucks)
        for place, standing in enumerate(self._standing):
            stay = standing + LinearExpr.sum(entering[place]) - LinearExpr.sum(leaving[place])
            self._model.add(stay >= 0 if self._task.exits[place] else stay == 0)

    def the_first_visit_is_the_pickup(self, pickups: Pickups, pickup_turns: Sequence[IntVar]) -> None:
        for number, person in enumerate(self._task.people):
            turn = self._turn[person.place]
            for late in pickups.late[number]:
                self._model.add(pickup_turns[number] == turn).only_enforce_if(late)
            if self._never // 2 < person.last_turn < NEVER:
                continue  # a truck may pass by after that turn, which is too late for the model to count
            for left_behind in pickups.left_behind[number : number + 1]:
                self._model.add(turn >= min(person.last_turn + 1, self._never)).only_enforce_if(left_behind)
