"""A local search over legal plans: change the tours of the best, or reroute some trucks, and repair."""

from collections.abc import Iterator
from random import Random

from .....core.claims import Score
from .....domains.pickups import NEVER
from .....domains.rescue.task import Paths, RescueTask
from .lessons import Lessons
from .repair import Manner, Repair, Tours
from .router import Router
from .tours import TourAnnealer

_IDLE_ROUNDS = 20  # and three for each person, after which a descent ends
_IDLE_DESCENTS = 3
_IDLE_DESCENTS_WITH_LOSSES = 5  # while there is no plan, or it may lose too much
_FIRST_PATIENCE = 16  # turns; each idle descent multiplies it by four
_LENGTH_WITHOUT_A_GUIDE = 2000
_HASTES = (0.0, 0.0, 0.1, 0.3)


class LegalPlanSearch:
    def __init__(self, router: Router, guide: Paths | None, least_lost: int, seed: int) -> None:
        """The guide is a good plan without the constraints."""
        self._router, self._task, self._random = router, router.task, Random(seed)
        self._guide: Paths = guide or [()] * len(self._task.starts)
        self._least_lost = least_lost
        self._usual_length = (
            max(map(len, guide)) if guide else min(self._task.places, _LENGTH_WITHOUT_A_GUIDE)
        )
        self._annealer = TourAnnealer(router, self._usual_length)

    def better_plans(self) -> Iterator[tuple[Paths, Score]]:
        """Each descent starts afresh, so that a wrong lesson does not last."""
        best: Score | None = None
        idle = descents = 0
        while idle < (
            _IDLE_DESCENTS if best and best.lost <= self._least_lost else _IDLE_DESCENTS_WITH_LOSSES
        ):
            lessons = Lessons(self._task, expects_closures=descents % 3 != 1)
            patience = _FIRST_PATIENCE * 4**idle
            idle, descents = idle + 1, descents + 1
            for plan, score in self._descend(lessons, patience):
                if best is None or score < best:
                    best, idle = score, 0
                    yield plan, score

    def _descend(self, lessons: Lessons, patience: int) -> Iterator[tuple[Paths, Score]]:
        task, random = self._task, self._random
        paths, tours = self._guide, tours_of(task, self._guide)
        best: Score | None = None
        rounds = idle = 0
        while idle < _IDLE_ROUNDS + 3 * len(task.people):
            if rounds.bit_count() <= 1:
                self._annealer.measure_legs(lessons)
            changes_tours = rounds and task.people and random.random() < 0.7
            tried = self._annealer.near(tours, lessons, random) if changes_tours else tours
            share_kept = random.choice((0, 0.7, 1 if tried != tours else 0.7)) if rounds else 1
            kept = [
                path if new == old and random.random() < share_kept else ()
                for path, old, new in zip(paths, tours, tried, strict=True)
            ]
            repair = Repair(self._router, lessons, self._manner(best, patience), random, tried, kept)
            plan = repair.plan()
            rounds, idle = rounds + 1, idle + 1
            score = None if plan is None else task.score(plan)
            if plan is not None and score and (best is None or score <= best):
                if score != best:
                    idle = 0
                    yield plan, score
                paths, tours, best = plan, tours_of(task, plan), score
            elif best is None:
                paths, tours = [()] * len(paths), repair.tours

    def _manner(self, best: Score | None, patience: int) -> Manner:
        task, random, horizon = self._task, self._random, self._router.horizon
        length = max(self._usual_length, best.length if best else 0)
        return Manner(
            last_turn=min(3 * length + 4 * patience, NEVER if horizon is None else horizon),
            patience=max(random.choice((_FIRST_PATIENCE, patience)), length // 4),
            haste=random.choice(_HASTES) if best else 0.5,
            keeps_off=random.random() < 0.8,
            reroutes=100 + 10 * (len(task.people) + len(task.starts)),
        )


def tours_of(task: RescueTask, paths: Paths) -> Tours:
    pickups = set(zip(task.pickup_turns(paths), (person.place for person in task.people), strict=True))
    return [[place for turn, place in enumerate(path) if (turn, place) in pickups] for path in paths]
