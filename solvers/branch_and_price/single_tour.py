"""Proves one truck's tour with no tree: prices, then a search of the real tours, and more of each in turn."""

from collections import deque
from collections.abc import Callable

import numpy as np

from ...adapters.kernel import Floats
from ...core.budget import Budget
from ...domains.pickups import NEVER
from ..routing.columns import timetable_of
from ..routing.latency.ascent import Ascent
from ..routing.latency.relaxation import TourBound
from ..routing.latency.tours import list_tours
from .incumbent import Incumbent
from .problem import Plan, Problem

_FIRST_WIDTH = 500
_MOST_BEGINNINGS = 30_000_000  # of all lengths, at 16 bytes each
_WIDEST = 600_000
_LABELS_PER_BEGINNING = 10  # which shares the time about evenly between the prices and the search
_STEPS_PER_ROUND, _FEWEST_LINES = 1_000_000_000, 20  # of the ascent, so that a long tour soon has a bound
_WORTHWHILE = 0.1  # of the gap: what a round must close, where the tree could do better
_NEAR = 0.3  # of the gap: if the search leaves no more, a wider one is likely to end it
_MOST_PEOPLE, _MOST_WEIGHT = 400, 1 << 30


def is_single_tour(problem: Problem[Plan], best: Incumbent[Plan]) -> bool:
    """Whether there is one truck, which is known to fetch all who are within reach."""
    return (
        not (problem.trucks_meet or problem.rooms.rows)
        and sum(problem.fleet) == 1
        and 0 < int(np.sum(~problem.out_of_reach(best.horizon))) <= _MOST_PEOPLE
        and sum(person.cost.slopes[0] for person in problem.people) < _MOST_WEIGHT
        and best.score is not None
        and best.score.lost == problem.surely_lost(best.horizon)
    )


def is_timeless(problem: Problem[Plan]) -> bool:
    """Whether nobody has a deadline and no road closes, so that the bound overlooks no rule."""
    has_deadlines = any(person.last_turn < NEVER for person in problem.people)
    return not (has_deadlines or any(map(problem.legs.changes, range(len(problem.people)))))


def prove_tour(
    problem: Problem[Plan],
    best: Incumbent[Plan],
    on_bound: Callable[[int], None],
    budget: Budget,
    *,
    persists: bool,
) -> bool:
    """Whether the best plan is proved, its length too. `on_bound` hears grains that no plan costs less than.

    Unless it `persists`, it gives up once it makes little headway.
    """
    people, latest = np.flatnonzero(~problem.out_of_reach(best.horizon)), problem.latest(best.horizon)
    bound, count = TourBound(problem, people, budget), len(people)
    centre = bound.first_prices(best.routes)
    ascent, routes = Ascent(centre, 0.3 * float(centre[:count].std()) + 1), deque[list[int]](maxlen=count)
    highest, proved, labels, width = -NEVER, 0, 0, _FIRST_WIDTH
    widest = min(_MOST_BEGINNINGS // count, _WIDEST)

    def slope_at(prices: Floats) -> Floats:
        nonlocal centre, highest, labels
        priced = bound.at(prices, roughly=True)
        routes.appendleft(priced.route)
        labels += priced.chains.starts.item(-1)
        if priced.value > highest:
            centre, highest = prices, priced.value
        return bound.slope(priced.route, prices)

    def cost() -> int:
        assert best.score
        return int(best.score.cost * problem.scale)

    def length() -> int:
        assert best.score
        return best.score.length

    while True:
        highest = -NEVER
        ascent.climb(slope_at, min(count, max(_STEPS_PER_ROUND // count**3, _FEWEST_LINES)))
        on_bound((priced := bound.at(centre)).value)
        best.collect()
        listed = list_tours(problem, bound, priced, latest, (cost(), length()), width, budget)
        if listed.best:
            best.settle(timetable_of([listed.best], len(problem.people)), None, NEVER)
        on_bound(min(listed.unseen, cost()))
        if listed.unseen > cost():
            return True
        has_grown = bound.forbid_cycles(routes)
        is_slow = listed.unseen - proved < _WORTHWHILE * (cost() - proved)
        needs_width = not has_grown or listed.unseen == cost()  # prices cannot part tours that tie
        if (is_slow and not persists) or (needs_width and width == widest):
            return False
        proved = max(proved, listed.unseen)
        is_near = cost() - listed.unseen < _NEAR * (cost() - priced.value)
        width *= 4 if needs_width else 2 if is_near else 1
        width = min(max(labels // (_LABELS_PER_BEGINNING * count), width), widest)
