"""The legs between every two stops, by the turn of leaving."""

from collections.abc import Callable, Sequence

import numpy as np

from ...adapters.kernel import SmallInts
from ...core.budget import Budget, Progress, TooLargeError
from ..legs import ALWAYS, FAR, LATER, TAKES, UNTIL, Legs
from .network import Network
from .profiles import NONE, Goals, pieces_from

MAX_PIECES = 30_000_000  # of 12 bytes, and twice that while they are gathered
_NO_WAY = FAR, ALWAYS, NONE


def no_legs(stops: int, goals: int, shelters: int) -> Callable[[Budget], Legs]:
    legs = Legs(np.tile(np.array(_NO_WAY, np.int32), (stops * goals, 1)), stops, goals, shelters, 1)
    return lambda _: legs


class LegTable:
    """Makes the table once. What a stopped solver made of it is kept for the next."""

    def __init__(
        self,
        network: Network,
        places: Sequence[str],
        last_departures: Sequence[int],
        stays: list[int],
        last_ready: int,
    ) -> None:
        self._network, self._problem, self._last_ready = network, network.problem, last_ready
        self._places = [self._problem.places[place] for place in places]
        self._goals = Goals.at(self._places[: len(stays)], stays, len(self._problem.places))
        self._last_departure = dict.fromkeys(self._places, 0)
        for place, turn in zip(self._places, last_departures, strict=True):
            self._last_departure[place] = max(self._last_departure[place], turn)
        self._pieces: dict[int, SmallInts] = {}  # by the place that they leave
        self._legs: Legs | None = None

    def __call__(self, budget: Budget) -> Legs:
        if self._legs is None:
            self._measure(budget)
            self._legs = self._gathered()
            self._pieces.clear()
        if self._legs.last_useful_turn >= FAR:
            raise TooLargeError("the drives take too many turns to count; longer turns make them fewer")
        return self._legs

    def _measure(self, budget: Budget) -> None:
        steps = 16 * len(self._network.arcs_out.rows) * len(self._last_departure)
        held = sum(map(len, self._pieces.values()))
        for place, last in self._last_departure.items():
            budget.report(
                Progress("measuring the roads", share_done=len(self._pieces) / len(self._last_departure))
            )
            if place not in self._pieces:
                self._pieces[place] = pieces_from(self._network, self._goals, place, last, steps, budget)
                held += len(self._pieces[place])
            if held > MAX_PIECES:
                raise TooLargeError(
                    "the table of driving times would not fit in memory; longer turns make it smaller"
                )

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
