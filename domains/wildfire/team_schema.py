"""The key `team`, and the cells where its members begin."""

import heapq
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ...adapters.terrain.grids import Mask
from ...core.errors import FieldError, ScenarioError
from ...core.terrain import Cell, Terrain
from ..ground.points import Coordinates, Point, RowAndColumn
from ..route.rules import Costs
from ..schema import AnyCase, Section
from .rules import MAX_WORKERS, Team, Worker

_USUAL = Team(leader=(0, 0), workers=())


def _hyphenated(value: object) -> object:
    return value.lower().replace("_", "-").replace(" ", "-") if isinstance(value, str) else value


_Router = Annotated[Literal["astar", "greedy", "annealing"], AnyCase]


class _WorkerKeys(Coordinates):
    router: _Router | None = None


class _Counted(Section):
    workers: int = Field(ge=1, le=MAX_WORKERS)


class _Listed(Section):
    workers: list[Annotated[_WorkerKeys, RowAndColumn]]


class TeamKeys(Section):
    start: Point | None = Field(
        default=None,
        description="Where the team begins. It may be left out if leader and a list of workers are given",
    )
    workers: Any = Field(default=5, description="A count, or a list of points, each with an optional router")
    leader: Point | None = Field(default=None, description="The leader's post; by default start")
    tactic: Annotated[Literal["flanks", "head-on"], BeforeValidator(_hyphenated)] = Field(
        default="flanks",
        description="flanks rings the fire from its back, and head-on puts a line ahead of it",
    )
    router: _Router = Field(
        default="astar", description="How a worker plans its walks, unless it names its own"
    )
    sight: float = Field(
        default=_USUAL.sight, gt=0, le=100_000, description="How far an agent sees, in metres"
    )
    crew_size: int = Field(
        default=_USUAL.crew_size,
        ge=1,
        le=100,
        description="The people who build line with each worker, the worker included",
    )

    def build(
        self, stand: Callable[[Coordinates], Cell], terrain: Terrain, closed: Mask, alight: Collection[Cell]
    ) -> Team:
        """`stand` gives the cell under a point, or raises ScenarioError if nobody can stand there."""
        cells = {}
        for key, point in (("start", self.start), ("leader", self.leader)):
            if point is not None:
                with _blaming_member(key):
                    cells[key] = stand(point)
        if "start" not in cells and not (cells and isinstance(self.workers, list)):
            raise FieldError("the key 'team.start' is missing", ("team",))
        if isinstance(self.workers, list):
            workers = list(self._listed(stand))
        else:
            count = _Counted.read({"workers": self.workers}, "team").workers
            nearest = _nearest_open(cells["start"], terrain, closed, alight)
            workers = [Worker(start=cell, router=self.router) for cell in islice(cycle(nearest), count)]
        return Team(
            leader=cells["leader" if self.leader else "start"],
            workers=tuple(workers),
            tactic=self.tactic,
            sight=self.sight,
            crew_size=self.crew_size,
        )

    def _listed(self, stand: Callable[[Coordinates], Cell]) -> Iterator[Worker]:
        if not 1 <= len(self.workers) <= MAX_WORKERS:
            raise FieldError(
                f"'team.workers' must list from 1 to the limit of {MAX_WORKERS}, not {len(self.workers):,}",
                ("team", "workers"),
            )
        for position, worker in enumerate(_Listed.read({"workers": self.workers}, "team").workers):
            with _blaming_member("workers", position):
                cell = stand(worker)
            yield Worker(start=cell, router=worker.router or self.router)


@contextmanager
def _blaming_member(key: str, *positions: int) -> Iterator[None]:
    try:
        yield
    except ScenarioError as error:
        label = f"team.{key}" + "".join(f"[{position}]" for position in positions)
        raise FieldError(f"'{label}': {error}", ("team", key, *positions)) from None


def _nearest_open(start: Cell, terrain: Terrain, closed: Mask, alight: Collection[Cell]) -> Iterator[Cell]:
    """The start, then the cells around it that can be walked to: none across a river or up a cliff."""
    width, height, steepest = terrain.cell_widths.item(start[0]), terrain.cell_height, Costs().max_slope
    waiting, seen = [(0.0, start)], {start, *alight}
    while waiting:
        _, cell = heapq.heappop(waiting)
        yield cell
        for down, right, run in ((-1, 0, height), (0, -1, width), (0, 1, width), (1, 0, height)):
            beside = (cell[0] + down, cell[1] + right)
            if beside in seen or not terrain.contains(beside) or closed[beside]:
                continue
            if abs(terrain.heights.item(beside) - terrain.heights.item(cell)) / run <= steepest:
                seen.add(beside)
                distance = ((beside[0] - start[0]) * height) ** 2 + ((beside[1] - start[1]) * width) ** 2
                heapq.heappush(waiting, (distance, beside))
