"""Cross-checks many scenarios, here or on workers, with only a few of them in memory at a time."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from ..adapters.trip_files import Trip
from ..checking.checking import bad_input, check_scenario
from ..checking.loading import content_hash, load, load_trip
from ..checking.settings import Settings, Watcher
from ..core.errors import ScenarioError
from ..core.results import CheckResult, Result, Status, Verdict
from ..core.scenario import Scenario
from ..kinds import CPSAT, KINDS
from .resuming import Journal, solver_versions
from .trip_lengths import held_to_length

if TYPE_CHECKING:
    from ..adapters.worker_processes import Workers

_SECONDS_BETWEEN_POLLS = 0.5


@dataclass(frozen=True)
class Row:
    checked: CheckResult
    reused: bool = False  # from an earlier run


@dataclass(frozen=True)
class _Task:
    scenario: Scenario
    sha256: str | None
    trip: Trip | None


@dataclass(frozen=True, kw_only=True)
class Campaign:
    paths: Iterable[str | Trip]
    settings: Settings
    charge_pickup_turn: bool = False
    journal: Journal | None = None

    def run_here(
        self, watcher: Watcher, check: Callable[[Callable[[], CheckResult]], CheckResult]
    ) -> Iterator[Row]:
        """Rows in the order of the paths. Each cross-check is made through `check`."""
        for task in map(self._prepare, self.paths):
            if isinstance(task, Row):
                yield task
                continue
            checked = check(partial(_check, task.scenario, self.settings, watcher))
            if watcher.interrupt.is_set():
                yield Row(checked)  # shown, but not written down as done
                raise KeyboardInterrupt
            yield self._finish(held_to_length(checked, task.trip), task.sha256)

    def run_on(self, workers: "Workers") -> Iterator[Row]:
        """Rows in the order that they end. A worker is sent the loaded scenario, and reads no file."""
        settings = replace(self.settings, cores=workers.cores_each)
        in_flight: dict[Future[bytes], _Task] = {}
        for task in map(self._prepare, self.paths):
            if isinstance(task, Row):
                yield task
            else:
                call = partial(_check_on_worker, task.scenario, settings, solver_versions())
                in_flight[workers.submit(pickle.dumps(call))] = task
            yield from self._collect(in_flight, 0)
            while len(in_flight) >= workers.capacity():
                yield from self._collect(in_flight, _SECONDS_BETWEEN_POLLS)
        while in_flight and workers.capacity():  # asking raises if the workers are out of reach
            yield from self._collect(in_flight, _SECONDS_BETWEEN_POLLS)

    def _prepare(self, given: str | Trip) -> _Task | Row:
        """The work for a path or a trip, or its row if there is none to do."""
        path, trip = (given, None) if isinstance(given, str) else (given.path, given)
        try:
            scenario = load_trip(trip) if trip else load(path, charge_pickup_turn=self.charge_pickup_turn)
            if not self.journal:
                return _Task(scenario, None, trip)
            sha256 = content_hash(scenario)
        except ScenarioError as error:
            return self._finish(bad_input(path, error), None)
        earlier = self.journal.recall(path, scenario.name, sha256)
        return Row(earlier, reused=True) if earlier else _Task(scenario, sha256, trip)

    def _collect(self, in_flight: dict[Future[bytes], _Task], seconds: float) -> list[Row]:
        rows = []
        for future in wait(in_flight, seconds, FIRST_COMPLETED).done:
            task = in_flight.pop(future)
            checked = held_to_length(_outcome(future, task.scenario), task.trip)
            rows.append(self._finish(checked, task.sha256))
        return rows

    def _finish(self, checked: CheckResult, sha256: str | None) -> Row:
        if self.journal:
            self.journal.write(checked, sha256)
        return Row(checked)


def _check(scenario: Scenario, settings: Settings, watcher: Watcher) -> CheckResult:
    try:
        return check_scenario(scenario, settings, watcher)
    except ScenarioError as error:
        return replace(bad_input(scenario.path, error), name=scenario.name)


def _check_on_worker(
    scenario: Scenario, settings: Settings, versions: dict[str, str]
) -> CheckResult | ScenarioError:
    if solver_versions() != versions:
        theirs, ours = (
            " and ".join(f"{package} {version}" for package, version in side.items())
            for side in (solver_versions(), versions)
        )
        return ScenarioError(f"a worker has {theirs}, but this machine has {ours}; install the same on both")
    checked = _check(scenario, settings, Watcher())
    # The scenario, which may hold a raster, need not travel back.
    return replace(
        checked,
        results=tuple(replace(result, scenario=None) for result in checked.results),
        without_presolve=checked.without_presolve and replace(checked.without_presolve, scenario=None),
    )


def _outcome(future: Future[bytes], scenario: Scenario) -> CheckResult:
    from ..adapters.worker_processes import WorkerLostError

    try:
        outcome: CheckResult | ScenarioError = pickle.loads(future.result())
    except WorkerLostError as lost:
        return _crashed(scenario, f"{scenario.path}: the worker {lost}")
    if isinstance(outcome, ScenarioError):
        raise outcome
    return outcome


def _crashed(scenario: Scenario, reason: str) -> CheckResult:
    planning = KINDS[scenario.kind].planning
    results = tuple(
        Result(name=scenario.name, kind=scenario.kind, solver=solver, status=Status.UNKNOWN, reason=reason)
        for solver in ((planning.native, CPSAT) if planning else ())
    )
    return CheckResult(
        name=scenario.name, path=scenario.path, verdict=Verdict.ERROR, reason=reason, results=results
    )
