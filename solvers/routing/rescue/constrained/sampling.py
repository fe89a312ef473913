"""Random plans on both sides of what a constraint's automaton allows, many of them only just."""

from collections.abc import Iterator, Sequence
from random import Random

from .....domains.rescue.task import NO_PLACE, Paths
from .lessons import Lessons
from .repair import Manner, Repair
from .router import Router
from .search import tours_of

_REROUTES = 25  # for one sample, and one for each truck


class PlanSampler:
    """It disturbs known plans and repairs them a turn at a time, so the last refused draft is a near miss."""

    def __init__(self, router: Router, known: Sequence[Paths], seed: int) -> None:
        self._router, self._task, self._known, self._random = router, router.task, known, Random(seed)
        self.refused_at: set[int] = set()  # places, to which later samples are drawn

    def drafts(self) -> Iterator[tuple[Paths, int | None]]:
        """Of one sample: plans that keep all other rules, each with the turn that is refused, if any."""
        task, random, last_turn = self._task, self._random, self._router.horizon or 0
        tours = [list(tour) for tour in tours_of(task, random.choice(self._known))]
        for _ in range(random.randrange(3)):
            if giver := random.choice(tours):
                self._insert(giver.pop(random.randrange(len(giver))), random.choice(tours))
        held = []
        for _ in range(random.randrange(1, 4)):
            truck = random.randrange(len(tours))
            places = sorted(self.refused_at) if random.random() < 0.7 else []
            place = random.choice(places or range(task.places))
            if place != NO_PLACE and not any(place in tour for tour in tours):
                self._insert(place, tours[truck])
            held += [(truck, place)] * random.randrange(2)
        manner = Manner(
            last_turn=last_turn,
            patience=last_turn // 4,
            haste=0.0,
            keeps_off=random.random() < 0.5,
            reroutes=_REROUTES + len(tours),
        )
        lessons = Lessons(task, expects_closures=False)
        repair = Repair(self._router, lessons, manner, random, tours, [()] * len(tours))
        for truck, place in held:
            repair.bars[truck][place].append((1, random.randint(1, max(1, 2 * last_turn // 3))))
        yield from repair.drafts()
        self.refused_at.update(repair.refused_at)

    def _insert(self, stop: int, tour: list[int]) -> None:
        tour.insert(self._random.randint(0, len(tour)), stop)
