"""What a parking problem and its plan are."""

from dataclasses import dataclass

MAX_SIZE = 10_000_000
IMPOSSIBLE_SIZES = (2, 3)  # for messages and the generator; no solver may look here

Plan = tuple[int, ...]  # the column of each row's CCV


@dataclass(frozen=True)
class ParkingProblem:
    size: int
    start: Plan | None = None  # where min-conflicts begins; it binds no plan


def explain_no_plan(problem: ParkingProblem, horizon: int | None = None) -> str | None:
    size = problem.size
    if size not in IMPOSSIBLE_SIZES:
        return None
    return f"however {size} CCVs park on {size} x {size} cells, two of them share a row, column or diagonal"
