"""Cross-checks many scenarios, here or on workers, with only a few of them in memory at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from ...adapters.scenarios.trip_files import Trip
from ...checking.checking import bad_input, check_scenario
from ...checking.loading import content_hash, load_trip
from ...checking.settings import Settings, Watcher
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...core.errors import ScenarioError
from ...core.results import CheckResult, Result, Status, Verdict
from ...core.scenario import Scenario
from ...kinds import CPSAT, KINDS
from .campaign_log import Journal
from .dispatching import Job, dispatch
from .trip_lengths import held_to_length

if TYPE_CHECKING:
    from ...adapters.workers.processes import Workers


@dataclass(frozen=True)
class Row:
    checked: CheckResult
    reused: bool = False  # from an earlier run


@dataclass(frozen=True)
class _Task:
    scenario: Scenario
    settings: Settings  # with the time that reading has left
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
            checked = check(partial(_check, task.scenario, task.settings, watcher))
            if watcher.interrupt.is_set():
                yield Row(checked)  # shown, but not written down as done
                raise KeyboardInterrupt
            yield self._finish(held_to_length(checked, task.trip), task.sha256)

    def run_on(self, workers: "Workers") -> Iterator[Row]:
        """Rows in the order that they end. A worker is sent the loaded scenario, and reads no file."""

        def job(task: _Task) -> Job[Row]:
            return Job(
                call=partial(
                    _check_on_worker, task.scenario, replace(task.settings, cores=workers.cores_each)
                ),
                finish=lambda checked: self._finish(held_to_length(checked, task.trip), task.sha256),
                lost=lambda how: self._finish(_crashed(task.scenario, how), task.sha256),
            )

        tasks = map(self._prepare, self.paths)
        yield from dispatch((task if isinstance(task, Row) else job(task) for task in tasks), workers)

    def _prepare(self, given: str | Trip) -> _Task | Row:
        """The work for a path or a trip, or its row if there is none to do."""
        path, trip = (given, None) if isinstance(given, str) else (given.path, given)
        try:
            scenario, settings = load_in_time(
                load_trip(trip) if trip else path,
                self.settings,
                runs=2,
                charge_pickup_turn=self.charge_pickup_turn,
            )
            if not self.journal:
                return _Task(scenario, settings, None, trip)
            sha256 = content_hash(scenario)
        except LoadingTooLongError as error:
            return Row(error.as_check())  # not written down, as the log may hold an answer
        except ScenarioError as error:
            return self._finish(bad_input(path, error), None)
        earlier = self.journal.recall(path, scenario.name, sha256)
        return Row(earlier, reused=True) if earlier else _Task(scenario, settings, sha256, trip)

    def _finish(self, checked: CheckResult, sha256: str | None) -> Row:
        if self.journal:
            self.journal.write(checked, sha256)
        return Row(checked)


def _check(scenario: Scenario, settings: Settings, watcher: Watcher) -> CheckResult:
    try:
        return check_scenario(scenario, settings, watcher)
    except ScenarioError as error:
        return replace(bad_input(scenario.path, error), name=scenario.name)


def _check_on_worker(scenario: Scenario, settings: Settings) -> CheckResult:
    checked = _check(scenario, settings, Watcher())
    # The scenario, which may hold a raster, need not travel back.
    return replace(
        checked,
        results=tuple(replace(result, scenario=None) for result in checked.results),
        without_presolve=checked.without_presolve and replace(checked.without_presolve, scenario=None),
    )


def _crashed(scenario: Scenario, how: str) -> CheckResult:
    planning, reason = KINDS[scenario.kind].planning, f"{scenario.path}: {how}"
    results = tuple(
        Result(name=scenario.name, kind=scenario.kind, solver=solver, status=Status.UNKNOWN, reason=reason)
        for solver in ((planning.native, CPSAT) if planning else ())
    )
    return CheckResult(
        name=scenario.name, path=scenario.path, verdict=Verdict.ERROR, reason=reason, results=results
    )
