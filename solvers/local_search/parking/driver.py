"""Min-conflicts: a start, repairs up to a limit, and then a fresh start."""

from fractions import Fraction

import numpy as np

from ....adapters.kernel import SmallInts
from ....core.budget import Budget, OutOfBudgetError, Progress
from ....core.claims import Claim, Options, Outcome, Score
from ....domains.parking.rules import ParkingProblem, Plan
from ....domains.parking.trace import LARGEST_DRAWN, LARGEST_PLAYED, Repair, Start, Trace
from .lot import CONFLICTS, MOVED_ROW, OLD_COLUMN, PARKED, REPAIRS, Lot, advance

LARGEST_RANDOM_START = 100_000
DEFAULT_RESTARTS = 50

_CELLS_PER_SLICE = 50_000
_INTERPRETED_STEPS_PER_ROW = 200
_TRACED_EVENTS = 300
_TRACED_EVENTS_IF_HUGE = 20


def default_tries(size: int) -> int:
    """A random start needs about 0.6 repairs a row. A small board that needs many more is usually stuck."""
    return 100 + 2 * size


def solve(problem: ParkingProblem, options: Options, budget: Budget) -> Claim[Plan]:
    run = _Run(problem.size, options, budget)
    restarts = DEFAULT_RESTARTS if options.restarts is None else options.restarts
    try:
        for restart in range(1 + restarts):
            given = None if restart or options.start else problem.start
            if (columns := run.from_a_start(given)) is not None:
                return Claim(
                    Outcome.OPTIMAL,
                    tuple(columns.tolist()),
                    Score(Fraction(0), 0),
                    steps=run.repairs,
                    proof="no conflict is left, and no plan can have fewer",
                    trace=run.trace,
                )
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, steps=run.repairs, reason=str(stop), trace=run.trace)
    reason = (
        f"gave up at its limits (tries: {run.tries:,}, restarts: {restarts:,}); "
        "min-conflicts cannot prove that there is no plan, but the solver cpsat can"
    )
    return Claim(Outcome.UNKNOWN, steps=run.repairs, reason=reason, trace=run.trace, gave_up=True)


class _Run:
    def __init__(self, size: int, options: Options, budget: Budget) -> None:
        self._size, self._budget = size, budget
        self._method = options.start or ("random" if size <= LARGEST_RANDOM_START else "greedy")
        self._chance = np.random.Generator(np.random.PCG64(options.seed))
        self.tries = default_tries(size) if options.tries is None else options.tries
        self.repairs = 0  # over all starts
        self.trace = None
        if options.trace:
            self.trace = Trace(_TRACED_EVENTS if size <= _TRACED_EVENTS else _TRACED_EVENTS_IF_HUGE)

    def from_a_start(self, given: Plan | None) -> SmallInts | None:
        """The column of each row, or None if the tries run out."""
        lot, method = Lot.empty(self._size, given), "given" if given else self._method
        while lot.tally[PARKED] < self._size:
            self._advance(lot, 0, f"making a {method} start")
        if self.trace and self.trace.has_room:
            self.trace.events.append(_start_of(lot, method))
        while lot.tally[CONFLICTS] and lot.tally[REPAIRS] < self.tries:
            if self.trace and self.trace.has_room:
                self._advance(lot, int(lot.tally[REPAIRS]) + 1, "repairing")
                self.trace.events.append(_latest_repair(lot))
            else:
                self._advance(lot, self.tries, "repairing")
        return None if lot.tally[CONFLICTS] else lot.column_of

    def _advance(self, lot: Lot, repairs: int, stage: str) -> None:
        self._budget.check()
        kernel = advance.sized(self._size * _INTERPRETED_STEPS_PER_ROW, self._budget)
        before = int(lot.tally[REPAIRS])
        kernel(lot, self._chance, self._method == "greedy", repairs, _CELLS_PER_SLICE)
        self.repairs += int(lot.tally[REPAIRS]) - before
        self._budget.report(Progress(stage, cost=Fraction(int(lot.tally[CONFLICTS])) if repairs else None))


def _start_of(lot: Lot, method: str) -> Start:
    board = tuple(lot.column_of.tolist()) if len(lot.column_of) <= LARGEST_PLAYED else None
    return Start(method=method, conflicts=int(lot.tally[CONFLICTS]), board=board)


def _latest_repair(lot: Lot) -> Repair:
    row, size = int(lot.tally[MOVED_ROW]), len(lot.column_of)
    by_column = None
    if size <= LARGEST_DRAWN:
        others = [(abs(at - row), taken) for at, taken in enumerate(lot.column_of.tolist()) if at != row]
        by_column = tuple(
            sum(abs(taken - column) in (0, distance) for distance, taken in others) for column in range(size)
        )
    return Repair(
        row=row,
        old_column=int(lot.tally[OLD_COLUMN]),
        new_column=int(lot.column_of[row]),
        conflicts=int(lot.tally[CONFLICTS]),
        conflicts_by_column=by_column,
    )


def warm_up() -> None:
    for start in (None, (0,) * 8):  # a given start has wider counts
        solve(ParkingProblem(8, start), Options(), Budget())
