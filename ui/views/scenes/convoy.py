"""The states of truck sorting's search."""

from collections.abc import Sequence

from ....core.results import Result, Status
from ....domains.convoy.rules import SPACE, Board, ConvoyProblem
from ..films.convoy import film
from ..films.film import Film
from .poses import Pose


class ConvoyScenes:
    is_a_map = False

    def __init__(self, problem: ConvoyProblem) -> None:
        self._problem = problem

    def words(self, state: Board) -> str:
        rows = self._problem.rows_of(state)
        return " / ".join(" ".join("_" if truck == SPACE else str(truck) for truck in row) for row in rows)

    def film(self, states: Sequence[Board]) -> tuple[Film, list[Pose]]:
        still = film(self._problem, Result(name="", kind="convoy", solver="", status=Status.UNKNOWN))
        trucks = range(1, len(self._problem.start))
        cells = [divmod(cell, self._problem.width) for cell in range(len(self._problem.start))]
        return still, [Pose([cells[board.index(truck)] for truck in trucks]) for board in states]
