"""Solves or simulates a scenario under each combination of values, here or on workers."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from ...adapters.outputs.results_log import Record, open_log
from ...checking.keywords import SolveOptions, with_options_listed
from ...checking.loading import ScenarioLike, as_scenario
from ...checking.methods import chain_to_solve
from ...checking.settings import Settings, Watcher
from ...checking.solving import solve_scenario
from ...core.errors import ScenarioError, SolverError
from ...core.results import Result, is_proved
from ...core.scenario import Scenario
from ...domains.wildfire.outcome import SimulationResult
from ...kinds import KINDS
from ..batches.dispatching import Job, dispatch, require_one_kind_of_worker, workers_for
from ..simulating import simulate_scenario
from ..timing import run_warm
from .points import WhatIf, WhatIfPoint
from .sweep_log import WhatIfJournal, identity_of
from .variations import SEED, Variations, label

_Outcome = Result | SimulationResult | str  # the text says why there is no result


@with_options_listed
def sweep(
    scenario: ScenarioLike,
    vary: Mapping[str, Any],
    *,
    solver: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Unpack[SolveOptions],
) -> WhatIf:
    """Solve or simulate each combination of values, as in `{"wind.speed": [1, 2], "seed": range(5)}`.

    A key is a dotted path into the scenario, `seed`, or `trucks` for how many of them are used.
    The work is done here, in `jobs` processes, or on the Dask cluster of a `scheduler`.
    `out` names a log to add each result to, and to resume from.
    Raises ScenarioError on bad input, before any work. A solver's crash is that point's `error`.
    """
    if not isinstance(vary, Mapping):
        raise ScenarioError("vary takes a mapping from keys to their values, such as {'seed': range(5)}")
    settings = Settings(**options)
    require_one_kind_of_worker(jobs, scheduler)
    if (jobs or scheduler) and callable(options.get("heuristic")):
        raise ScenarioError("a function cannot be sent to workers; name it as FILE.py:FUNCTION")
    if (jobs or scheduler or out) and not all(one.files for one in settings.constraints):
        raise ScenarioError("workers and logs need a constraint named as FILE.py:NAME, not an object")
    study = prepare_study(as_scenario(scenario), vary.items(), solver, settings)
    return study.gathered(study.run(jobs, scheduler, None if out is None else Path(out), Watcher()))


def prepare_study(
    base: Scenario, vary: Iterable[tuple[str, object]], solver: str | None, settings: Settings
) -> "Study":
    """Raises ScenarioError for a bad key, value or option."""
    if planning := KINDS[base.kind].planning:
        chain_to_solve(planning, solver, settings)
    elif solver or settings != Settings(seed=settings.seed, time_limit=settings.time_limit):
        raise ScenarioError(f"a {base.kind} scenario is simulated, and takes no solver's options")
    variations = Variations(base, vary)
    for key, is_fixed in ((SEED, settings.seed != 0), ("horizon", settings.horizon is not None)):
        if is_fixed and key in variations.values:
            raise ScenarioError(f"the {key} is varied, so it cannot be given as an option too")
    return Study(variations, solver, settings)


@dataclass(frozen=True)
class Study:
    variations: Variations
    solver: str | None
    settings: Settings

    def run(
        self,
        jobs: int | None,
        scheduler: str | None,
        out: Path | None,
        watcher: Watcher,
        *,
        tell: Callable[[str], None] = lambda message: None,
        stoppable: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> Generator[WhatIfPoint, None, None]:
        """Points in the order that they end. Each one that is run here is run inside `stoppable`."""
        with ExitStack() as stack:
            log = stack.enter_context(open_log(out, "sweep")) if out else None
            journal = WhatIfJournal(log, self.settings.time_limit) if log else None
            count = jobs and min(jobs, self.variations.count)
            if workers := stack.enter_context(workers_for(count, scheduler, tell)):
                yield from dispatch(self._work(journal, workers.cores_each, None), workers)
                return
            for job in self._work(journal, None, watcher):
                if isinstance(job, WhatIfPoint):
                    yield job
                    continue
                with stoppable():
                    outcome = job.call()
                if watcher.interrupt.is_set():
                    raise KeyboardInterrupt
                if isinstance(outcome, ScenarioError):
                    raise outcome
                yield job.finish(outcome)

    def gathered(self, points: Iterable[WhatIfPoint]) -> WhatIf:
        base, in_order = self.variations.base, sorted(points, key=lambda point: point.number)
        return WhatIf(
            name=base.name, kind=base.kind, keys=tuple(self.variations.values), points=tuple(in_order)
        )

    def _work(
        self, journal: WhatIfJournal | None, cores: int | None, watcher: Watcher | None
    ) -> Iterator[Job[WhatIfPoint] | WhatIfPoint]:
        for number, (varied, scenario) in enumerate(self.variations):
            point = WhatIfPoint(number=number, varied=varied)
            settings = replace(self.settings, seed=varied.get(SEED, self.settings.seed), cores=cores)
            identity = identity_of(scenario, self.solver, settings) if journal else {}
            if journal and (earlier := journal.recall(identity, scenario)):
                yield replace(point, result=earlier, reused=True)
                continue
            finish = partial(_finish, point, journal, identity)
            call = partial(_run, scenario, label(varied), self.solver, settings, watcher)
            yield Job(call=call, finish=finish, lost=finish)


def _finish(
    point: WhatIfPoint, journal: WhatIfJournal | None, identity: Record, outcome: _Outcome
) -> WhatIfPoint:
    point = replace(point, error=outcome) if isinstance(outcome, str) else replace(point, result=outcome)
    if journal:
        journal.write(identity, point)
    return point


def _run(
    scenario: Scenario, title: str, solver: str | None, settings: Settings, watcher: Watcher | None
) -> _Outcome | ScenarioError:
    """A result leaves its scenario and its grids behind, since thousands of them would fill the memory."""
    watcher = watcher or Watcher()
    try:
        if KINDS[scenario.kind].planning is None:
            return replace(simulate_scenario(scenario, settings, watcher)[0], run=None)
        # A compile must not eat the first point's time limit. A proof needs no second run.
        result = run_warm(
            partial(solve_scenario, scenario, solver, settings), watcher, label=None, failed=is_proved
        )
        return replace(result, scenario=None)
    except SolverError as error:
        return str(error)
    except ScenarioError as error:
        return ScenarioError(f"with {title}: {error}")
