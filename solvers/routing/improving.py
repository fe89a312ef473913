"""The search for better plans that goes on beside a proof, and after one that stopped short.

With a second core it has a thread. With one it takes turns with the proof, by counts of work and never by the
clock, so that such a run can be repeated. Nothing here is a proof.
"""

import math
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...adapters.background import Background
from ...adapters.cores import usable_cores
from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Options
from .annealing import Annealer
from .columns import Column
from .diving import Diver, is_worth_diving
from .model import RoutingModel

_FEWEST_PEOPLE = 20  # with fewer, the annealer soon has the best routes
_HEAD_START = 0.5  # seconds, so that a quick proof goes alike in every run
_PATIENCE = 2e-3  # seconds without a better plan, for each pair of people, before it eases off
_SHARE, _DIVING_SHARE = 0.25, 1.5  # of a proof's effort, on one core
_LEAST_ANNEALING = 1 / 16  # of the dives' effort
_LEAST_EFFORT = 1e-3  # of a search, even with nobody to fetch


class Improver:
    def __init__(self, model: RoutingModel, annealer: Annealer, options: Options, budget: Budget) -> None:
        self._model, self._annealer, self._options, self._budget = model, annealer.twin(), options, budget
        self.routes: Sequence[Column] = ()  # the best so far. Any thread may read them
        self._record = math.inf, math.inf
        self._heard = deque[Sequence[Column]](maxlen=1)
        self._diver: Diver | None = None
        self._returns = 0
        self._steps = self._search()
        self._effort = self._fruitless = self._paced = self._allowance = 0.0
        self._patience = _PATIENCE * len(model.people) ** 2
        self._is_small = len(model.people) < _FEWEST_PEOPLE
        self._thread: Background[None] | None = None
        self._closing = threading.Event()

    @property
    def has_begun(self) -> bool:
        return self._effort > 0

    def hear(self, routes: Sequence[Column]) -> None:
        """Of good routes from elsewhere."""
        self._heard.append(routes)

    def begin_diving(self) -> Diver | None:
        """The first dive. Returns the diver if it has solved the whole master problem."""
        self._listen()
        self._diver = diver = Diver(self._model, self._annealer.instance, self._options, self._budget)
        for _ in diver.begin(self.routes):
            self._budget.report(Progress("improving a plan"))
        deque(self._polish(diver.routes), maxlen=0)
        return diver if diver.root else None

    def start(self) -> None:
        """On a thread, if there is a core for it."""
        if (self._options.cores or usable_cores()) > 1 and not self._is_small:
            self._thread = Background(self._run)
            self._thread.start()

    def close(self) -> None:
        """Ends the thread."""
        self._closing.set()
        if thread := self._thread:
            thread.join()
            thread.outcome.result()

    def keep_pace(self, proof_effort: float) -> None:
        """Takes its turn, if it has no thread."""
        if not (self._thread or self._is_small) and proof_effort > _HEAD_START:
            share = (_DIVING_SHARE if self._diver else _SHARE) * self._keenness
            self._allowance, self._paced = (
                self._allowance + share * (proof_effort - self._paced),
                proof_effort,
            )
            while self._allowance > 0:
                self._allowance -= self._step()

    def use_the_time_left(self) -> Iterator[None]:
        """Yields often. With no time limit, or few people, it ends once better plans have stopped coming."""
        self.close()
        if not self._diver and is_worth_diving(self._model):
            self.begin_diving()
        while self._keenness == 1 or not (self._is_small or self._budget.remaining == math.inf):
            self._step()
            yield

    @property
    def _keenness(self) -> float:
        return 1 if self._fruitless < self._patience else (self._patience / (self._fruitless + 1e-9)) ** 2

    def _run(self) -> None:
        with suppress(OutOfBudgetError):
            rest = _HEAD_START
            while not self._closing.wait(rest):
                rest = self._step() * (1 / max(self._keenness, 0.05) - 1)

    def _step(self) -> float:
        self._budget.check()
        effort = next(self._steps)
        self._effort, self._fruitless = self._effort + effort, self._fruitless + effort
        self._publish()
        return effort

    def _publish(self) -> None:
        if self._annealer.record < self._record:
            self._record, self.routes, self._fruitless = self._annealer.record, self._annealer.routes(), 0.0

    def _listen(self) -> None:
        if self._heard:
            self._annealer.adopt(self._heard.pop())
        self._publish()

    def _polish(self, routes: Sequence[Column]) -> Iterator[float]:
        if self._diver and self._diver.root:
            yield from self._annealer.search_from(routes)
        else:  # in so large a town, even a brief search would take longer than the dive
            self._annealer.adopt(routes)
        self._publish()

    def _search(self) -> Iterator[float]:
        """Annealing and dives take turns. The annealing's turns grow rarer while it finds nothing."""
        share, spent = 1 / 4, _HEAD_START
        while True:
            until = self._effort + spent / share
            while self._diver and self._effort < until:
                yield from self._dive(self._diver)
            self._listen()
            started, before = self._effort, self._record
            yield from self._annealer.search_on()
            yield _LEAST_EFFORT
            spent, share = self._effort - started, max(share / 4, _LEAST_ANNEALING)
            if self._diver and self._record < before:
                share = 1.0
                self._diver.go_on_from(self.routes)

    def _dive(self, diver: Diver) -> Iterator[float]:
        """Dives go on from one another while that pays, and then from the best plan or afresh, in turn."""
        before = diver.routes
        yield from diver.dive()
        yield _LEAST_EFFORT
        if diver.routes is not before:
            yield from self._polish(diver.routes)
        if diver.is_astray:
            self._listen()
            self._returns += 1
            diver.go_on_from(self.routes)
            if self._returns % 2 == 0:
                yield from diver.start_afresh(2 * self._returns)
