"""The people lost against the number of trucks, and against the start."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.needs import Needs, NeedsPoint
from ....domains.evacuation.time_words import time_of
from ....experiments.needs.steps import round_steps
from ..needs import delay_words, has_priorities, minutes, problem_of, truck_names
from ..pace import SkippedError
from ..text import counted
from .figures import BLUE, GREEN, GREY, ORANGE, caption, drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_needs(file: Path | None, found: Needs) -> "Figure":
    if found.fewest_trucks is None:
        raise SkippedError("there is no plan")
    problem, latest = problem_of(found), found.latest_start
    with drawing(file, 11, 4.6) as figure:
        left, right = figure.subplots(1, 2)
        _panel(left, found, found.by_trucks, lambda point: point.size)
        _panel(right, found, found.by_start, lambda point: float(minutes(problem, point.delay)))
        names = caption(truck_names(problem, found.fewest_trucks), 50)
        fewest = f"Fewest: {counted(len(found.fewest_trucks), 'truck')} ({names})"
        _answer(left, fewest, len(found.fewest_trucks), found.fewest_trucks_proved)
        if latest is None:
            _answer(right, "Latest start: any", None, found.latest_start_proved)
        else:
            time = next(point.start_time for point in found.by_start if point.delay == latest)
            words = f"Latest start: {delay_words(problem, latest)} late" + (f", at {time}" if time else "")
            _answer(right, words, float(minutes(problem, latest)), found.latest_start_proved)
        left.set_xlabel("Trucks, at most; all on time")
        right.set_xlabel("Minutes by which the whole fleet is late")
        if problem.clock is not None:
            _times_of_day(right, found)
        entries = {}
        for axes in (left, right):
            entries.update(
                {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
            )
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=len(entries))
        figure.suptitle(f"What {caption(found.name)} needs")
    return figure


def _panel(
    axes: "Axes", found: Needs, points: Sequence[NeedsPoint], x: Callable[[NeedsPoint], float]
) -> None:
    """No line joins the points, as nothing is known between them."""
    is_weighted, told = has_priorities(problem_of(found)), ""
    for point in points:
        if point.lost is None:
            words = "no plan" if point.proved else "no plan found"
            axes.annotate(words, (x(point), 0), rotation=90, ha="center", va="bottom", color=GREY)
            axes.update_datalim([(x(point), 0)])
            continue
        if point.proved:
            axes.plot(x(point), point.lost, "o", color=BLUE, label="Proved", clip_on=False)
        else:
            span = [point.lost_bound or 0, point.lost]
            axes.plot([x(point)] * 2, span, "-_", color=ORANGE, markevery=[0], label="Down to its bound")
            axes.plot(x(point), point.lost, "o", color=ORANGE, mfc="white", label="A plan, not proved")
        words = f"{point.lost:,}" + f" ({point.people:,})" * (is_weighted and point.people != point.lost)
        if words != told:
            at, paper = (x(point), point.lost), {"color": "white", "pad": 0.5}
            axes.annotate(words, at, (0, 7), textcoords="offset points", ha="center", size=8, bbox=paper)
        told = words
    most = max(1, *(point.lost or 0 for point in points))
    axes.set_ylim(-0.04 * most, 1.12 * most)
    axes.set_ylabel("Weight lost: people x priority (people in brackets)" if is_weighted else "People lost")
    axes.locator_params(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
    axes.grid(axis="y", alpha=0.25)


def _answer(axes: "Axes", words: str, x: float | None, is_proved: bool) -> None:
    axes.set_title(f"{words}; {'proved' if is_proved else 'not proved'}")
    if x is not None:
        axes.axvline(x, color=GREEN, linestyle="--", linewidth=1, zorder=0, label="The answer")


def _times_of_day(axes: "Axes", found: Needs) -> None:
    problem, last = problem_of(found), found.by_start[-1].delay
    first, (low, high) = min(truck.ready for truck in problem.trucks), axes.get_xlim()
    turns = round_steps(last)
    ticks = {float(minutes(problem, turn)): turn for turn in turns[:: 1 + (len(turns) > 8)] if turn <= last}
    labels = [f"{at:g}\n{time_of(problem, first + turn).split()[0]}" for at, turn in ticks.items()]
    axes.set_xticks(list(ticks), labels)
    axes.set_xlim(low, high)
    axes.set_xlabel(f"{axes.get_xlabel()}, and when the first truck sets out")
