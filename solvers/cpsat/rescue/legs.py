"""Finds the legs that a cheap plan could drive, for when its routes are too many or its trucks may wait."""

from collections import defaultdict

import numpy as np

from ....adapters.kernel import Ints
from ....certificate.labelling import BARRED, COST, REMEMBERED, Labels, labels_of
from ....core.budget import Budget
from ....models.rescue.routes import Leg
from ..engine import require_room
from ..staged.prices import PriceBound, effort_within
from .corridors import Legs

_MAX_LABELS = 20_000_000

# Of the beginning of a route: its last leg, its excess before that leg's pickup, and whom it remembers.
_ORIGIN, _DEPARTURE, _PERSON, _ARRIVAL, _EXCESS, _MEMORY = range(6)


def legs_within(priced: PriceBound, cost: int, horizon: int | None, delay: int, budget: Budget) -> Legs:
    """Every leg of every plan within this cost and horizon in which no truck loses more than `delay` turns.

    Lost time counts as a wait at the end of a leg. Routes grow turn by turn, while they can end in the slack.
    """
    network, slack, (bit_of, kept) = priced.goal.network, priced.slack(cost), priced.memory
    latest = priced.goal.latest(horizon, delay)
    tariff, people, trucks = priced.tariff(slack, latest), len(network.people), np.arange(len(network.fleet))
    with effort_within(budget) as effort:
        ends = labels_of(network, tariff, priced.memory, (), effort, everywhere=True)
    begin, end = np.moveaxis(ends.spans[:, :people], 2, 0)
    cheapest_end = np.where(begin < end, ends.rows[begin, COST], BARRED)  # its last row is "too late"
    arriving, legs, labels = defaultdict[int, list[Ints]](list), dict[Leg, int](), 0

    def leave(turn: int, stops: Ints, excess: Ints, memories: Ints) -> None:
        arrivals = np.minimum(
            network.after(stops + (turn == 0), np.full_like(stops, turn)), len(tariff.stops)
        )
        is_cheap = cheapest_end[arrivals[:, :people], np.arange(people)] <= slack - excess[:, None]
        routes, to = np.nonzero(is_cheap & (memories[:, None] & bit_of[stops, :people] == 0))
        origins, turns = stops[routes], arrivals[routes, to]
        memories = memories[routes] & kept[origins, to]
        begun = np.column_stack([origins, np.full_like(to, turn), to, turns, excess[routes], memories])
        for arrival in np.unique(turns).tolist():
            arriving[arrival].append(begun[turns == arrival])

    leave(0, people + trucks, -np.array(priced.least), 0 * trucks)  # the way out comes before the starts
    for turn in range(1, len(tariff.stops)):
        budget.check()
        if turn not in arriving:
            continue
        begun = _able_to_end(np.concatenate(arriving.pop(turn)), ends, turn, slack)
        legs |= {Leg(*leg): turn for leg in np.unique(begun[:, :_EXCESS], axis=0).tolist()}
        require_room("its routes", len(legs))
        require_room("its routes", labels := labels + len(begun), "labels", _MAX_LABELS)
        if delay:  # to wait never helps, so the first turn that is too dear ends a leg's window
            arriving[turn + 1].append(begun)
        begun = begun[np.argsort(begun[:, _EXCESS], kind="stable")]
        best = begun[np.unique(begun[:, [_PERSON, _MEMORY]], axis=0, return_index=True)[1]]
        stops = best[:, _PERSON]
        leave(
            turn, stops, best[:, _EXCESS] + tariff.stops[turn, stops], best[:, _MEMORY] | bit_of[stops, stops]
        )
    return legs


def _able_to_end(begun: Ints, ends: Labels, turn: int, slack: int) -> Ints:
    """Those that an end from this turn completes within the slack, with nobody whom both remember."""
    rows, stops = ends.spans[turn, begun[:, _PERSON]].T
    is_able, open_ = np.zeros(len(begun), np.bool_), np.arange(len(begun))
    while len(open_ := open_[rows[open_] < stops[open_]]):
        end = ends.rows[rows[open_]]
        is_cheap = end[:, COST] <= slack - begun[open_, _EXCESS]
        is_able[open_] = is_cheap & (end[:, REMEMBERED] & begun[open_, _MEMORY] == 0)
        open_, rows = open_[is_cheap & ~is_able[open_]], rows + 1
    return begun[is_able]
