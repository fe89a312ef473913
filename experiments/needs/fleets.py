"""Which trucks are needed. Plans come from leaving out the least used, and bounds from trying every fleet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from ...domains.evacuation.rules import Truck
from ...domains.evacuation.variants import dividing_fleets, dominates, is_alike, strength
from .cases import NO_PLAN, Case, Cases, Fleet, Trial
from .steps import round_steps

_FIRST_FLEETS = 16  # of one size; each round tries four times as many


class Fleets:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._trucks = cases, cases.problem.trucks
        working = (at for at in cases.whole.fleet if at not in cases.whole.stranded)
        self._working = sorted(working, key=lambda at: strength(self._trucks[at]), reverse=True)
        self._dividing = [[at for at in self._working if at in one] for one in dividing_fleets(cases.problem)]
        self._dominated, self._alike = self._related(dominates), self._related(is_alike)

    @property
    def fewest(self) -> Case:
        enough = (case for case in self._on_time() if self._cases.will_do(case))
        return min(enough, key=lambda case: (len(case.fleet), case.lost))

    @property
    def fewest_bound(self) -> int:
        sizes = range(len(self.fewest.fleet))
        return next((size for size in sizes if not self._are_too_few(size)), len(sizes))

    @property
    def sizes(self) -> list[int]:
        """The table's."""
        fewest, every = len(self.fewest.fleet), len(self._trucks)
        return sorted(
            {*(size for size in round_steps(every) if size < every), max(fewest - 1, 0), fewest, every}
        )

    def best(self, size: int) -> Case | None:
        """Of at most so many trucks."""
        cases = (case for case in self._on_time() if len(case.fleet) <= size and case.witness)
        return min(cases, key=lambda case: (case.lost, len(case.fleet)), default=None)

    def bound(self, size: int) -> int:
        """No fleet of at most so many trucks loses less.

        One that needs no group divided does no better than the strongest of its size, or of a greater one.
        A division may help or harm, so each of the others answers for itself.
        """
        tried = {len(case.fleet) for case in self._on_time()}
        larger = (self._strongest(one) for one in range(size, len(self._working) + 1) if one in tried)
        whole = max([self._cases.whole.bound, *map(self._least, larger)])
        return min(whole, self._least(chain.from_iterable(map(self._divided, range(1, size + 1)))))

    def decisions(self, round_: int) -> Iterator[Trial]:
        yield self._cases.decision(self._cases.of(()))
        yield from self._shrink()
        size = None
        while size != (size := len(self.fewest.fleet) - 1) and size >= 0:
            yield from self._refute(size, round_)
        for size in range(len(self.fewest.fleet) - 1):
            yield from self._refute(size, round_)
            if not self._are_too_few(size):
                return

    def table(self, round_: int) -> Iterator[Trial]:
        busiest, sizes = self._busiest_first(), self.sizes
        for size in sizes:
            yield from self._improve(size, [tuple(sorted(busiest[:size]))])
        for size in range(max(sizes) + 1):
            fleets = self._every(size) if size in sizes else self._divided(size)
            yield from self._improve(size, islice(fleets, _FIRST_FLEETS << 2 * round_))

    def _shrink(self) -> Iterator[Trial]:
        """Bisects on how many of the busiest trucks to keep, and then does without one at a time."""
        cases, busiest = self._cases, self._busiest_first()
        low, high = 0, len(busiest)
        while high - low > 1:
            middle = (low + high) // 2
            yield cases.decision(case := cases.of(tuple(sorted(busiest[:middle]))))
            low, high = (low, middle) if cases.will_do(case) else (middle, high)
        for truck in reversed(self._busiest_first()):
            if truck in (fleet := self.fewest.fleet) and not self._are_too_few(len(fleet) - 1):
                yield cases.decision(cases.of(tuple(at for at in fleet if at != truck)))

    def _refute(self, size: int, round_: int) -> Iterator[Trial]:
        if not self._are_too_few(size):
            for fleet in islice(self._every(size), _FIRST_FLEETS << 2 * round_):
                if len(self.fewest.fleet) <= size:
                    return
                yield self._cases.decision(self._cases.of(fleet))

    def _improve(self, size: int, fleets: Iterable[Fleet]) -> Iterator[Trial]:
        bound = cache(lambda: self.bound(size))
        for fleet in fleets:
            lost = best.lost if (best := self.best(size)) else NO_PLAN
            if not lost or lost <= bound():
                return
            yield Trial.exact(self._cases.of(fleet), below=lost)

    def _are_too_few(self, size: int) -> bool:
        return self.bound(size) > self._cases.whole.lost

    def _busiest_first(self) -> list[int]:
        case = self.fewest
        saved = case.witness.saved if case.witness else {}
        return sorted(case.fleet, key=lambda at: -saved.get(at, 0))

    def _on_time(self) -> Iterator[Case]:
        return (case for case in self._cases.known.values() if not case.delay)

    def _least(self, fleets: Iterable[Fleet]) -> int:
        """Of their bounds. There may be too many to list, but not that have been tried."""
        least = NO_PLAN
        for fleet in fleets:
            if (case := self._cases.known.get((fleet, 0))) is None:
                return 0
            least = min(least, case.bound)
        return least

    def _every(self, size: int) -> Iterator[Fleet]:
        return chain(self._strongest(size), self._divided(size))

    def _strongest(self, size: int) -> Iterator[Fleet]:
        return _choices(self._working, size, self._dominated)

    def _divided(self, size: int) -> Iterator[Fleet]:
        return chain.from_iterable(_choices(trucks, size, self._alike) for trucks in self._dividing)

    def _related(self, relation: Callable[[Truck, Truck], bool]) -> list[set[int]]:
        return [{at for at, other in enumerate(self._trucks) if relation(one, other)} for one in self._trucks]


def _choices(
    trucks: Sequence[int], size: int, replaced: Sequence[set[int]], chosen: Fleet = ()
) -> Iterator[Fleet]:
    """Those in which no truck that is left out could replace one that comes after it."""
    if not size:
        yield tuple(sorted(chosen))
    while len(trucks) >= size > 0:
        first, *others = trucks
        yield from _choices(others, size - 1, replaced, (*chosen, first))
        trucks = [at for at in others if at not in replaced[first]]
