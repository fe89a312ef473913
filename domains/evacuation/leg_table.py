"""The legs between every two stops, by the turn of leaving."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...adapters.kernel import SmallInts
from ...core.budget import Budget, OutOfBudgetError, Progress, TooLargeError
from ..legs import ALWAYS, FAR, LATER, TAKES, UNTIL, Legs
from .network import Network
from .profiles import NONE, Goals, pieces_from
from .task import Measure

MAX_PIECES = 30_000_000  # of 12 bytes, and twice that while they are gathered
_SHARE_OF_TIME = 0.8  # the most that the table is worth, if a plan is to be made from it
_SECONDS_TO_FORESEE = 1.0  # of measuring, from which the rest is estimated
_STEPS_WORTH_THREADS = 20_000_000
_NO_WAY = FAR, ALWAYS, NONE

# By a place, and the last turn of leaving it. Tables with the same roads, groups and shelters may share one.
Measured = dict[tuple[int, int], SmallInts]


def no_legs(stops: int, goals: int, shelters: int) -> Measure:
    legs = Legs(np.tile(np.array(_NO_WAY, np.int32), (stops * goals, 1)), stops, goals, shelters, 1)
    return lambda budget, cores=1: legs


class LegTable:
    """Makes the table once. What a stopped solver made of it is kept for the next."""

    def __init__(
        self,
        network: Network,
        places: Sequence[str],
        last_departures: Sequence[int],
        stays: list[int],
        last_ready: int,
        shared: Measured | None,
    ) -> None:
        self._network, self._problem, self._last_ready = network, network.problem, last_ready
        self._places = [self._problem.places[place] for place in places]
        self._goals = Goals.at(self._places[: len(stays)], stays, len(self._problem.places))
        self._last_departure = dict.fromkeys(self._places, 0)
        for place, turn in zip(self._places, last_departures, strict=True):
            self._last_departure[place] = max(self._last_departure[place], turn)
        self._pieces: dict[int, SmallInts] = {}  # by the place that they leave
        self._shared = shared
        self._legs: Legs | None = None

    def __call__(self, budget: Budget, cores: int = 1) -> Legs:
        if self._legs is None:
            self._measure(budget, cores)
            self._legs = self._gathered()
            self._pieces.clear()
        if self._legs.last_useful_turn >= FAR:
            raise TooLargeError("the drives take too many turns to count; longer turns make them fewer")
        return self._legs

    def _measure(self, budget: Budget, cores: int) -> None:
        """It gives up as soon as it is plain that the time will not do."""
        steps = 16 * len(self._network.arcs_out.rows) * len(self._last_departure)
        for place, last in self._last_departure.items():
            if self._shared and (place, last) in self._shared:
                self._pieces[place] = self._shared[place, last].copy()  # gathering changes them
        waiting = [place for place in self._last_departure if place not in self._pieces]
        random.Random(0).shuffle(waiting)  # so that the first ones tell how long all will take
        began, count, held = budget.elapsed, len(waiting), sum(map(len, self._pieces.values()))

        def measure(place: int) -> int:
            last = self._last_departure[place]
            self._pieces[place] = pieces_from(self._network, self._goals, place, last, steps, budget)
            if self._shared is not None:
                self._shared[place, last] = self._pieces[place].copy()
            return len(self._pieces[place])

        threads = ThreadPoolExecutor(cores)
        try:
            # The first search may compile the kernel, which two threads should not do at once.
            held += measure(waiting.pop()) if waiting else 0
            each = threads.map if cores > 1 and steps > _STEPS_WORTH_THREADS else map
            for done, size in enumerate(each(measure, waiting), 2):
                budget.report(Progress("measuring the roads", share_done=done / count))
                held, spent = held + size, budget.elapsed - began
                if held > MAX_PIECES:
                    raise TooLargeError(
                        "the table of driving times would not fit in memory; longer turns make it smaller"
                    )
                needed = spent * count / done
                if spent > _SECONDS_TO_FORESEE and needed - spent > _SHARE_OF_TIME * budget.remaining > 0:
                    raise OutOfBudgetError(
                        f"the time limit is too short to measure the roads, which takes about {needed:,.0f} s"
                    )
        finally:
            threads.shutdown(cancel_futures=True)

    def _gathered(self) -> Legs:
        """Stops at one place share their later pieces, and all legs that close share the last."""
        goals, groups = len(self._goals.stays), len(self._problem.groups)
        blocks = [self._pieces[place] for place in self._last_departure]
        size = goals * len(self._places) + sum(len(block) - goals for block in blocks)
        begin, closes = goals * len(self._places), False
        for block in blocks:
            is_open_ended = block[:, LATER] == NONE
            closes |= bool((block[is_open_ended, UNTIL] < ALWAYS).any())
            block[:, LATER] = np.where(is_open_ended, size, block[:, LATER] + begin - goals)
            begin += len(block) - goals
        firsts = (self._pieces[place][:goals] for place in self._places)
        pieces = np.concatenate(
            [*firsts, *(block[goals:] for block in blocks), np.array([_NO_WAY], np.int32)[:closes]]
        )
        longest = int(pieces[:, TAKES].max(initial=1, where=pieces[:, TAKES] < FAR))
        last_useful_turn = self._last_ready + longest * max(1, 2 * groups)
        return Legs(pieces, len(self._places), goals, goals - groups, last_useful_turn)
