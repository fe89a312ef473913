"""Plans as pictures: the trucks' paths, a strip of boards, a parking lot, or any film as a GIF."""

import math
import textwrap
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ....core.results import Result
from ....domains.convoy.rules import ConvoyProblem
from ....domains.parking.rules import ParkingProblem
from ....domains.rescue.rules import RescueProblem
from ..films import convoy, rescue
from ..films.film import Film
from ..solution import headline
from ..text import capitalised, printable
from .figures import BLUE, ORANGE, blank_figure, caption, drawing
from .gif import write_gif
from .stage import Stage, fitted

_LEAST_WIDTH = 6.5  # inches, for the title
_LETTERS_PER_INCH = 12
_MOST_BOARDS, _BOARDS_ACROSS = 40, 8
_MOST_FRAMES = 120
_MOST_DOTS = 20_000
_MOST_PATHS_NAMED = 6
_COLOURS = (BLUE, "#1c2430", "#a0308a", "#008b8b", ORANGE)
_DASHES = ("-", "--", "-.", ":")


def plot_paths(file: Path | None, problem: RescueProblem, result: Result) -> Figure:
    """The start, with each truck's path and the turn of each pickup."""
    film = rescue.film(problem, result)
    width, height = fitted(film, 9, 7)
    with drawing(file, max(width + 0.8, _LEAST_WIDTH), height + 1.9) as figure:
        axes = figure.subplots()
        stage = Stage(axes, film, width)
        stage.pose(0, shows_all_zones=True)
        trucks = [actor for actor in film.actors if actor.shape == "truck" and actor.last is not None]
        paths: list[Line2D] = []
        for number, (truck, colour, dashes) in enumerate(zip(trucks, cycle(_COLOURS), cycle(_DASHES))):
            # Each truck has a lane, and drifts across it, so that a way there and back shows twice.
            cells = np.array(
                [*truck.cells, np.add(truck.cells[-1], np.multiply(truck.leaves_by, 0.75))], float
            )
            cells += ((number + np.linspace(0.1, 0.9, len(cells))) / len(trucks) * 0.6 - 0.3)[:, np.newaxis]
            label = f"truck {truck.label}, out on turn {len(truck.cells)}"
            label += f" with {truck.note_on(len(truck.cells))}" * bool(truck.seats)
            paths += axes.plot(*cells.T[::-1], color=colour, linestyle=dashes, linewidth=1.4, label=label)
        for person in (actor for actor in film.actors if actor.shape == "person" and actor.last is not None):
            if stage.points > 20:
                box = {"facecolor": "white", "linewidth": 0, "pad": 0.8, "alpha": 0.85}
                where, turn = (person.cells[0][1], person.cells[0][0] + 0.5), (person.last or 0) + 1
                axes.text(*where, f"turn {turn}", ha="center", va="center", fontsize=8, zorder=6, bbox=box)
        key = [*stage.key, *(paths if len(paths) <= _MOST_PATHS_NAMED else ())]
        figure.legend(handles=key, loc="outside lower center", ncols=5 if len(key) <= 5 else 3)
        _entitle(figure, result)
    return figure


def plot_boards(file: Path | None, problem: ConvoyProblem, result: Result) -> Figure:
    """Every frame side by side or, of a long plan, some that are evenly spread."""
    film = convoy.film(problem, result)
    frames = _spread(len(film.captions), _MOST_BOARDS)
    across = math.ceil(len(frames) / math.ceil(len(frames) / _BOARDS_ACROSS))
    down, (width, height) = math.ceil(len(frames) / across), fitted(film, 0.32 * film.columns, 9)
    with drawing(
        file, max(across * (max(width, 0.7) + 0.25), _LEAST_WIDTH), down * (height + 0.35) + 0.7
    ) as figure:
        for place, frame in enumerate(frames, start=1):
            axes = figure.add_subplot(down, across, place)
            Stage(axes, film, width, is_numbered=False).pose(frame)
            axes.set_title(f"{film.frame_name} {frame}" if frame else "start", fontsize=9)
            for actor in film.actors:
                if frame and (cell := actor.cell_on(frame)) and cell != actor.cell_on(frame - 1):
                    axes.plot(
                        *cell[::-1], "s", markersize=21, fillstyle="none", color=ORANGE, markeredgewidth=2
                    )
        _entitle(figure, result, "A frame marks the truck that has just moved." * (len(frames) > 1))
    return figure


def plot_lot(file: Path | None, problem: ParkingProblem, result: Result) -> Figure:
    """Where the CCVs stand. A huge lot shows a sample of its rows."""
    size, rows = problem.size, _spread(len(result.plan or ()), _MOST_DOTS)
    lot = Film(rows=size, columns=size, frame_name="", captions=(), actors=())
    width, _ = fitted(lot, 6, 6)
    with drawing(file, _LEAST_WIDTH + 0.5, width + 1.3) as figure:
        axes = figure.subplots()
        points = max(0.55 * Stage(axes, lot, width).points, 1)
        axes.plot(
            [result.plan[row] for row in rows],
            rows,
            "D",
            color="#6b21a8",
            markersize=points,
            markeredgewidth=0,
        )
        axes.ticklabel_format(style="plain")
        axes.locator_params(nbins=12 if size < 1000 else 5)
        _entitle(figure, result, f"{len(rows):,} of the {size:,} CCVs are shown." * (0 < len(rows) < size))
    return figure


def animate(file: Path, film: Film, result: Result) -> None:
    width, height = fitted(film, 8, 6)
    frames = _spread(len(film.captions), _MOST_FRAMES)
    with blank_figure(max(width + 0.8, _LEAST_WIDTH), height + 2.0) as figure:
        axes, below = figure.subplots(2, height_ratios=[height, 0.4])
        below.set_axis_off()
        stage, words = (
            Stage(axes, film, width),
            figure.text(0.5, 0, "", ha="center", transform=below.transAxes),
        )
        figure.legend(handles=stage.key, loc="outside lower center", ncols=3 if film.zones else 4)
        _entitle(figure, result)

        def pose(frame: int) -> None:
            stage.pose(frame)
            name = capitalised(film.frame_name)
            words.set_text(_wrapped(figure, f"{name} {frame} of {frames[-1]}. {film.captions[frame]}", 2))

        write_gif(
            file, figure, [*stage.moving, words], pose, frames, max(80, min(500, 12_000 // len(frames)))
        )


def _spread(count: int, most: int) -> list[int]:
    """Indices from the first to the last: all of them, or as many as allowed."""
    chosen: list[int] = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
    return chosen


def _entitle(figure: Figure, result: Result, note: str = "") -> None:
    lines = [f"{caption(result.name)}: {headline(result)}", printable(result.reason or ""), note]
    figure.suptitle("\n".join(_wrapped(figure, line, 3) for line in lines if line), fontsize=10)


def _wrapped(figure: Figure, text: str, most_lines: int) -> str:
    return textwrap.fill(text, int(_LETTERS_PER_INCH * figure.get_figwidth()), max_lines=most_lines)
