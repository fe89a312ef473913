"""`tours` for more people than a table of subsets holds: each estimate is a search, pruned by prices."""

import math
from fractions import Fraction

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts
from ...core.budget import TooLargeError
from ...domains.rescue.distance_table import FAR
from ...domains.rescue.state import EXITED, State, members
from ...domains.rescue.task import NO_PLACE
from .closures import closed_by_turn
from .moves import Moves
from .priced_search import FINE_BITS, NONE, Fleet, Ground, Prices, best_tours, better_prices
from .tours import Estimate
from .travel_times import travel_times

_MOST_PEOPLE = 40
_BITS = 40 + FINE_BITS  # of the greatest cost. Any further ones are rounded down
_MOST_TURNS = 5_000  # that have their own cost
_NEIGHBOURS = 4
_ROUNDS = 100  # of finding prices
_NODES_BEFORE_NEW_PRICES = 5_000
_MOST_NODES = 1_000_000
_CACHE_BYTES = 150_000_000

_best_tours, _better_prices = Kernel(best_tours), Kernel(better_prices)


class PricedTours:
    """For a task that leaves nobody behind. It knows nothing of the limits of constraints."""

    def __init__(self, moves: Moves) -> None:
        people = moves.task.people
        if len(people) > _MOST_PEOPLE:
            raise TooLargeError(f"{len(people)} people have too many subsets for the heuristic tours")
        times = travel_times(moves, closed_by_turn((), moves.task.places, 0)).transpose(0, 2, 1).copy()
        longest_tour = len(people) * int(times.max(initial=1, where=times < FAR))
        turns = range(min(moves.last_turn + longest_tour + 3, _MOST_TURNS))
        self._moves, self._bits = moves, max((one.cost(turns[-1]) for one in people), default=0).bit_length()
        costs = np.array([[one.cost(max(turn, 1)) for one in people] for turn in turns], object)
        costs = costs << _BITS >> self._bits
        places = np.array([person.place for person in people], np.int64)
        latest = np.minimum([min(person.last_turn, FAR - 1) for person in people], moves.safe_until[places])
        coarse, fine = (part.astype(np.int64) for part in (costs >> FINE_BITS, costs % (1 << FINE_BITS)))
        memories = _memories(times[0, places, :-1])
        to_exit = moves.distances.to_exit.copy()
        funnels = _funnels(moves.task.successors, to_exit)
        self._ground = Ground(
            times, to_exit, funnels, places, latest.astype(np.int64), coarse, fine, *memories
        )
        soonest = times[0, list(moves.task.starts), :-1].min(axis=0, initial=FAR)
        self._last_prices = coarse[np.minimum(2 * soonest, turns[-1]), np.arange(len(people))]
        self._prices: dict[int, Prices] = {}  # by who waits

    def __call__(self, state: State) -> Estimate:
        moves, turn = self._moves, state.turn
        trucks = [(place, turn) for place in state.to_move]
        trucks += [(place, turn + 1) for place in state.moved if place != EXITED]
        if any(after > moves.safe_until[place] for place, after in trucks):
            return math.inf, math.inf, math.inf
        coarse, fine, last_exit = self._search(Fleet(*np.array(trucks, np.int64).T.copy()), state.waiting)
        if coarse == NONE:
            return math.inf, math.inf, math.inf
        grains = ((int(coarse) << FINE_BITS) + int(fine)) << self._bits >> _BITS
        to_come = grains - moves.costs.accrued(state.waiting, turn)
        return 0, Fraction(to_come, moves.task.scale), int(last_exit) - turn

    def _search(self, fleet: Fleet, waiting: int) -> tuple[int, int, int]:
        """Any prices give the same answer. Those of another state with these people mostly give it soon."""
        ground, budget = self._ground, self._moves.budget
        work = len(ground.places) ** 2 * _ROUNDS * 100
        search = _best_tours.sized(work, budget)
        if waiting in self._prices:
            coarse, fine, last_exit, is_exact = search(
                ground, fleet, self._prices[waiting], _NODES_BEFORE_NEW_PRICES
            )
            if is_exact:
                return coarse, fine, last_exit
        people = np.array(members(waiting), np.int64)
        prices = _better_prices.sized(work, budget)(ground, fleet, people, self._last_prices, _ROUNDS)
        if len(self._prices) * prices.gains.nbytes > _CACHE_BYTES:
            self._prices.clear()
        self._prices[waiting], self._last_prices = prices, prices.of
        return search(ground, fleet, prices, _MOST_NODES)[:3]


def _funnels(successors: SmallInts, to_exit: SmallInts) -> Ints:
    """A place has the funnel of the places that are nearer to an exit, if they agree, or else is its own."""
    funnels, nearest_first = np.arange(len(to_exit)), np.argsort(to_exit, kind="stable")
    is_nearer = (successors != NO_PLACE) & (to_exit[successors] < to_exit[:, None])
    inner = nearest_first[(to_exit[nearest_first] < FAR) & is_nearer[nearest_first].any(axis=1)]
    for places in np.split(inner, np.flatnonzero(np.diff(to_exit[inner])) + 1):
        ahead = funnels[successors[places]]
        first = ahead.max(axis=1, initial=0, where=is_nearer[places])
        agree = ((ahead == first[:, None]) | ~is_nearer[places]).all(axis=1)
        funnels[places[agree]] = first[agree]
    return funnels


def _memories(between: SmallInts) -> tuple[Ints, Ints]:
    """Each person's nearest neighbours, and `Ground.onward`. A tour may return to whom it has forgotten."""
    people = np.arange(len(between))
    nearest = np.argsort(between + between.T, axis=1, kind="stable")
    neighbours = nearest[:, 1 : _NEIGHBOURS + 1].copy()
    bits = np.arange(neighbours.shape[1])
    is_kept = np.arange(1 << len(bits))[:, None] >> bits & 1
    remembered = (is_kept << neighbours[:, None]).sum(axis=2) | 1 << people[:, None]  # [person, memory]
    onward = ((remembered[:, :, None, None] >> neighbours & 1) << bits).sum(axis=3)
    return neighbours, np.where(remembered[:, :, None] >> people & 1, -1, onward)
