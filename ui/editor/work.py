"""Solving for the page, in a thread that the page can watch and cancel."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

from ...checking.checking import check_scenario
from ...checking.settings import Settings, Watcher
from ...checking.solving import solve_scenario
from ...core.budget import Progress
from ...core.errors import ScenarioError
from ...core.results import PROVED_BEST, Result, best_of
from ...core.scenario import Scenario
from ..views.progress import progress_line
from ..views.solution import headline, summary
from ..views.verdicts import finding
from ..views.view import film_of, view_of

Answer = dict[str, Any]
Task = Callable[[Scenario, Settings, Watcher], Iterator[Answer]]


def _answer(scenario: Scenario, result: Result) -> Answer:
    view = view_of(scenario.kind)
    return {
        "status": result.status,
        "reason": result.reason,
        "lost": result.lost,
        "cost": None if result.cost is None else float(result.cost),
        "cost_text": None if result.cost is None else view.cost_text(result, result.cost),
        "length": result.length,
        "horizon": result.horizon,
        "facts": [fact for fact in summary(result) if fact[0] not in ("Scenario", "Reason")],
        "film": None if result.plan is None else asdict(film_of(scenario.problem, result)),
    }


def _solving_with(solver: str | None) -> Task:
    def solve(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
        yield _answer(scenario, solve_scenario(scenario, solver, settings, watcher))

    return solve


def _cross_check(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
    checked = check_scenario(scenario, settings, watcher)
    shown = best_of(checked.results)
    answer = _answer(scenario, shown)
    answer["facts"] += [
        ("Other solver", f"{headline(other)}; {other.seconds:.2f} s")
        for other in checked.results
        if other is not shown
    ]
    yield answer | {"verdict": checked.verdict, "finding": finding(checked)}


def _trade_off(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
    """The best plan, then the best that is shorter, and so on, until there is none or no proof."""
    while True:
        result = solve_scenario(scenario, None, settings, watcher)
        yield _answer(scenario, result)
        if result.status not in PROVED_BEST or not result.length:
            return
        scenario = replace(scenario, horizon=result.length - 1)


TASKS: dict[str, Task] = {
    "native": _solving_with(None),
    "cpsat": _solving_with("cpsat"),
    "check": _cross_check,
    "trade-off": _trade_off,
}


class Work:
    """One task. Its answers arrive one by one."""

    def __init__(self, task: Task, scenario: Scenario, settings: Settings) -> None:
        settings = replace(settings, trace=view_of(scenario.kind).film_needs_trace)
        self._watcher = Watcher(on_progress=self._hear)
        self._answers: list[Answer] = []
        self._progress = "starting"
        self._error: str | None = None
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(task, scenario, settings), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Returns once the solver has stopped."""
        self._watcher.interrupt.set()
        self._thread.join()

    def state(self, answers_seen: int) -> dict[str, object]:
        is_running = self._thread.is_alive()  # read first, so that no last answer is missed
        return {
            "running": is_running,
            "seconds": time.monotonic() - self._started,
            "progress": self._progress,
            "answers": self._answers[answers_seen:],
            "error": self._error,
        }

    def _hear(self, solver: str, progress: Progress) -> None:
        self._progress = progress_line(solver, progress)

    def _run(self, task: Task, scenario: Scenario, settings: Settings) -> None:
        try:
            for answer in task(scenario, settings, self._watcher):
                self._answers.append(answer)
        except ScenarioError as error:
            self._error = str(error)
        except Exception as error:
            self._error = f"a fault in the program, not in the scenario: {error}"


class Desk:
    """Holds one piece of work at a time, since the solvers share the cores. New work cancels the old."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._number = 0
        self._work: Work | None = None

    def begin(self, task: Task, scenario: Scenario, settings: Settings) -> int:
        with self._lock:
            self.clear()
            self._number += 1
            self._work = Work(task, scenario, settings)
            return self._number

    def find(self, number: int) -> Work:
        with self._lock:
            if number != self._number or self._work is None:
                raise ScenarioError("another page has taken over the solver")
            return self._work

    def clear(self) -> None:
        if self._work:
            self._work.cancel()
