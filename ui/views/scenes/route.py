"""The states of a route's search."""

from collections.abc import Sequence
from dataclasses import replace

from ....domains.route.rules import RouteProblem
from ....domains.route.state import State
from ..films.film import Film
from .poses import Pose


class RouteScenes:
    is_a_map = True

    def __init__(self, problem: RouteProblem) -> None:
        self._problem = problem

    def words(self, state: State) -> str:
        cell, steps_left = self._problem.terrain.to_raster(state[0]), state[1]
        return str(cell) if steps_left is None else f"{cell}; steps left {steps_left}"

    def film(self, states: Sequence[State]) -> tuple[Film, list[Pose]]:
        from ..films.route import film_through

        cells = [self._problem.start, *(cell for cell, _ in states)]
        still = film_through(self._problem, cells, ("",))
        goal, crew = still.actors
        poses = [Pose((goal.cells[0], cell)) for cell in crew.cells[1:]]
        return replace(still, actors=(goal, replace(crew, cells=crew.cells[:1]))), poses
