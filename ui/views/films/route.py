"""A crew's route as a film, over a picture of the ground."""

import base64
import io
from itertools import accumulate

from matplotlib.figure import Figure

from ....core.results import Result
from ....domains.route.figures import steps_of
from ....domains.route.rules import RouteProblem
from ..relief import Relief
from .film import Actor, Cell, Film

_INCHES = 8


def film(problem: RouteProblem, result: Result) -> Film:
    terrain = problem.terrain
    cells = [problem.start] if result.plan is None else list(map(terrain.from_raster, result.plan))
    runs = [step.run for step in steps_of(problem, result.plan)] if result.plan else []
    captions = tuple(
        f"At {terrain.to_raster(cell)}, {terrain.heights[cell]:,.0f} m high, after {metres:,.0f} m."
        for cell, metres in zip(cells, accumulate(runs, initial=0.0), strict=True)
    )
    return film_through(problem, cells, captions)


def film_through(problem: RouteProblem, cells: list[Cell], captions: tuple[str, ...]) -> Film:
    """The crew on each of these cells of the terrain in turn."""
    terrain = problem.terrain
    relief = Relief.around(terrain, [*cells, problem.goal])
    *track, goal = (
        (row - relief.rows.start, column - relief.columns.start) for row, column in (*cells, problem.goal)
    )
    return Film(
        rows=relief.shape[0],
        columns=relief.shape[1],
        frame_name="step",
        captions=captions,
        actors=(Actor("goal", "", (goal,)), Actor("crew", "", tuple(track))),
        backdrop=_picture(relief, problem),
        cell_aspect=terrain.cell_height / relief.cell_width,
    )


def _picture(relief: Relief, problem: RouteProblem) -> str:
    figure, image = Figure(figsize=(_INCHES, _INCHES)), io.BytesIO()
    axes = figure.add_axes((0, 0, 1, 1))
    relief.draw(axes, problem.closed)
    axes.set_aspect("auto")  # the player stretches it back
    axes.set_axis_off()
    figure.savefig(image, format="png", dpi=100)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
