"""Truck sorting as a film."""

from ....core.results import Result
from ....domains.convoy.referee import Frame, replay
from ....domains.convoy.rules import SPACE, ConvoyProblem
from ..convoy import event
from .film import Actor, Film
from .no_plan import no_plan_words


def film(problem: ConvoyProblem, result: Result) -> Film:
    frames = [Frame(0, problem.start)] if result.plan is None else list(replay(problem, result.plan))
    return Film(
        rows=problem.height,
        columns=problem.width,
        frame_name="move",
        captions=tuple(event(problem, frame) for frame in frames),
        actors=tuple(
            Actor(
                "truck",
                str(truck),
                tuple(divmod(frame.board.index(truck), problem.width) for frame in frames),
            )
            for truck in range(1, len(problem.start))
        ),
        rules=("A move drives one truck into the open space beside it.",),
        goal=tuple(
            tuple("" if truck == SPACE else str(truck) for truck in row)
            for row in problem.rows_of(problem.goal)
        ),
        outlines_moves=len(frames) > 1,
        no_plan=no_plan_words(result),
    )
