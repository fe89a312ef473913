"""Solving for the page, in a thread that the page can watch and cancel."""

import secrets
import threading
import time
from dataclasses import replace

from ...checking.settings import Settings, Watcher
from ...core.budget import Progress
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ..views.progress import progress_line
from ..views.view import view_of
from .answers import Answer
from .tasks import Task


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
        # A page that outlives its server must not find the next one's work. JavaScript holds 53 bits.
        self._first = self._number = secrets.randbits(52)
        self._work: Work | None = None

    def begin(self, task: Task, scenario: Scenario, settings: Settings) -> int:
        with self._lock:
            self.clear()
            self._number += 1
            self._work = Work(task, scenario, settings)
            return self._number

    def find(self, number: int) -> Work:
        with self._lock:
            if not self._first < number <= self._number:
                raise ScenarioError("the editor's server was restarted, and this run was lost; solve again")
            if number != self._number or self._work is None:
                raise ScenarioError("another page has taken over the solver")
            return self._work

    def clear(self) -> None:
        if self._work:
            self._work.cancel()
