"""A command's files: checked before the work, and written after it whatever happens to the others."""

import math
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from ...adapters.outputs.output_kinds import OutputKind
from ...adapters.outputs.result_files import check_outputs
from ...adapters.stoppable import within
from ...checking.settings import Settings
from ...checking.timed_loading import is_large
from ...core.budget import Budget, OutOfBudgetError
from ...core.clock import SOLVER_CLOCK
from ...core.errors import ScenarioError
from ...core.results import Result
from ...core.scenario import Scenario
from ..views.pace import Pace, SkippedError, current_pace, keeping
from ..views.pictures import write_picture
from ..views.plan_exports import exporter
from .exit_codes import ExitCode, gravest
from .output import print_message
from .watching import stop_on_ctrl_c

# A command may pass its time limit by 10% and 3 s. Half of the seconds are for starting and ending.
_SHARE_OF_LIMIT, _SPARE_SECONDS = 1.1, 1.5
_DRAWING_AS_OUTPUTS = 4  # a picture, or the sheets, take as long as so many other exports

Writer = tuple[Path | None, Callable[[Path], object]]


def as_outputs(exports: Iterable[Path] | None, plot: Path | None) -> int:
    """For `load_in_time`, which sets time aside for each."""
    weights = (_DRAWING_AS_OUTPUTS if _has_maps(file) else 1 for file in exports or ())
    return sum(weights) + _DRAWING_AS_OUTPUTS * bool(plot)


def draw(file: Path, scenario: Scenario, result: Result) -> None:
    _draw(scenario, lambda: write_picture(file, scenario, result))


def _draw(scenario: Scenario, write: Callable[[], None]) -> None:
    """Ctrl-C does not wait for a large town's maps."""
    if not is_large(scenario):
        return write()
    try:
        within(Budget(interrupt=current_pace().interrupt), write)
    except OutOfBudgetError:
        raise SkippedError("the command was interrupted") from None


def _has_maps(export: Path) -> bool:
    return export.suffix.lower() == ".html"


class Exports:
    """Each `--export`. Give `OutputFiles` the `outputs`, and its `write` the `writers`."""

    def __init__(self, files: Iterable[Path] | None, scenario: Scenario) -> None:
        self.outputs = [(file, None) for file in files or ()]
        self._scenario = scenario
        self._exporters = {file: exporter(file, scenario) for file, _ in self.outputs}

    def writers(self, result: Result) -> list[Writer]:
        def write(file: Path) -> None:
            export = partial(self._exporters[file], result)
            return _draw(self._scenario, export) if _has_maps(file) else export()

        return [(file, write) for file in self._exporters]


class OutputFiles:
    """Make one before the work, `write` after it, then print, and exit with `exit_code`.

    A file that is None was not asked for. With no kind, the suffix gives it.
    """

    def __init__(
        self,
        *outputs: tuple[Path | None, OutputKind | None],
        scenarios: Iterable[Scenario] = (),
        settings: Iterable[Settings] = (),
        inputs: Iterable[str | Path] = (),
        time_limit: float | None = None,
    ) -> None:
        own = [file for each in settings for file in each.user_files]
        check_outputs([(file, kind) for file, kind in outputs if file], scenarios, [*inputs, *own])
        seconds = time_limit * _SHARE_OF_LIMIT + _SPARE_SECONDS if time_limit else math.inf
        self._deadline = SOLVER_CLOCK.now() + seconds
        self._codes: set[ExitCode] = set()

    def write(self, *writers: Writer, interrupted: bool = False) -> None:
        """Ctrl-C, now or earlier, skips what is slow. A second one quits."""
        pace = Pace(threading.Event(), self._deadline, print_message)
        if interrupted:
            pace.interrupt.set()
        with nullcontext() if interrupted else stop_on_ctrl_c(pace.interrupt), keeping(pace):
            problems = [self._problem_of(file, write) for file, write in writers if file]
        for problem in filter(None, problems):
            print_message(problem)
        if pace.interrupt.is_set():
            self._codes.add(ExitCode.INTERRUPTED)

    def exit_code(self, of_the_work: ExitCode) -> ExitCode:
        return gravest({*self._codes, of_the_work}) if self._codes else of_the_work

    def _problem_of(self, file: Path, write: Callable[[Path], object]) -> str | None:
        try:
            write(file)
        except SkippedError as why:
            return f"{file} was not written, as {why}"
        except ScenarioError as error:
            self._codes.add(ExitCode.BAD_INPUT)
            return str(error)
        return None
