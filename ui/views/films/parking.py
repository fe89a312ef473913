"""A parking plan as a film, in which the CCVs park one row at a time."""

from ....core.results import Result
from ....domains.parking.rules import ParkingProblem
from .film import Actor, Film


def film(problem: ParkingProblem, result: Result) -> Film:
    cells = list(enumerate(result.plan or ()))
    parked = (f"A CCV parks at {cell}, in line with no other." for cell in cells)
    return Film(
        rows=problem.size,
        columns=problem.size,
        frame_name="CCV",
        opens_at_end=True,
        captions=("The lot is empty.", *parked),
        actors=tuple(Actor("ccv", "", (cell,), first=cell[0] + 1) for cell in cells),
    )
