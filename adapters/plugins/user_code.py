"""A heuristic of the user's own, and their scripts. No scenario leads to users' code or programs."""

import hashlib
import math
import sys
import traceback
import types
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from ...core.budget import Budget, OutOfBudgetError
from ...core.errors import ScenarioError
from ..background import Returned
from .supervision import supervised
from .user_program import UserProgram

Function = Callable[[Any], object]

_COMMAND = "cmd:"
_LEAST_SECONDS_TO_LOAD = 2.0  # a short time limit is meant for the search, not for a file's imports


@dataclass(frozen=True)
class UserHeuristic:
    """It holds the file's text rather than its path, so that a worker needs no shared disk."""

    label: str
    definition: bytes | UserProgram | Function

    @staticmethod
    def is_meant_by(text: str) -> bool:
        return ":" in text or text.endswith(".py")

    @staticmethod
    def from_flag(text: str, time_limit: float | None = None) -> "UserHeuristic":
        if text.startswith(_COMMAND):
            return UserHeuristic(text, UserProgram.from_command(text, text.removeprefix(_COMMAND)))
        file, _, name = text.rpartition(":")
        if not file or not name.isidentifier():
            raise ScenarioError(
                f"write a heuristic of your own as FILE.py:FUNCTION or cmd:COMMAND, not {text!r}"
            )
        heuristic = UserHeuristic(text, read_script(file))
        budget = Budget(time_limit and max(time_limit, _LEAST_SECONDS_TO_LOAD))
        try:
            heuristic.supervise(heuristic._function, budget)  # a broken file is refused before any work
        except OutOfBudgetError:
            raise ScenarioError(f"{file}: did not finish loading within the time limit") from None
        return heuristic

    @staticmethod
    def from_function(function: Function) -> "UserHeuristic":
        return UserHeuristic(getattr(function, "__name__", type(function).__name__), function)

    @property
    def files(self) -> list[str]:
        if isinstance(self.definition, UserProgram):
            return self.definition.files
        return [self.label.rpartition(":")[0]] if isinstance(self.definition, bytes) else []

    @property
    def fingerprint(self) -> str:
        source = self.definition if isinstance(self.definition, bytes) else None
        return fingerprint_of(self.label, source, self.files)

    def supervise(self, work: Callable[[], Returned], budget: Budget) -> Returned:
        """Do work that calls this heuristic. Raises OutOfBudgetError if a call outlasts the budget."""
        if isinstance(self.definition, UserProgram):
            return self.definition.run_during(work, budget)
        return supervised(work, budget, _blamed_on.__code__, f"your heuristic {self.label} had not returned")

    def __call__(self, state: object) -> Any:
        """The estimate for a state: a float, or (lost, distress, turns) with its fractions kept exact.

        Whatever goes wrong in the user's code is a ScenarioError.
        """
        if isinstance(self.definition, UserProgram):
            return self.definition(state)
        value = _blamed_on(self.label, self._function(), state)
        try:
            if isinstance(value, tuple) and len(value) == 3:
                return tuple(part if type(part) in (int, Fraction) else _number(part) for part in value)
            return _number(value)
        except (TypeError, ValueError, OverflowError):
            message = f"{self.label} must return a number, but gave {value!r:.60} for {state}"
            raise ScenarioError(message) from None

    def _function(self) -> Function:
        return _define(self.label, self.definition) if isinstance(self.definition, bytes) else self.definition


def read_script(file: str) -> bytes:
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be read: {error.strerror}") from None


def fingerprint_of(label: str, source: bytes | None, files: list[str]) -> str:
    """The label, and what changes when its files do, or those that a script imports from its folder."""
    digests = [] if source is None else [hashlib.sha256(source)]
    for name in _imported_beside(files[0]) if digests else files:
        with suppress(OSError), open(name, "rb") as file:
            digests.append(hashlib.file_digest(file, "sha256"))
    return " ".join([label, *(f"sha256:{digest.hexdigest()}" for digest in digests)])


def names_defined_by(file: str, source: bytes) -> dict[str, Any]:
    """Runs the script."""
    # Dataclasses look their module up by name, and a script expects to import what lies beside it.
    module = sys.modules["emberplan_user_code"] = types.ModuleType("emberplan_user_code")
    module.__file__ = file
    if (folder := str(Path(file).absolute().parent)) not in sys.path:
        sys.path.append(folder)
    exec(compile(source, file, "exec"), vars(module))
    return vars(module)


def _imported_beside(script: str) -> list[str]:
    finder = ModuleFinder([str(Path(script).parent)])
    # A broken module fails the run itself. AttributeError is the finder's answer to a namespace package.
    with suppress(OSError, SyntaxError, AttributeError):
        finder.run_script(script)
    files = (vars(module)["__file__"] for module in finder.modules.values())
    return sorted(file for file in files if file and file != script)


def _number(value: Any) -> float:
    if isinstance(value, str | bytes | bool) or math.isnan(float(value)):
        raise ValueError(value)
    return float(value)


@cache
def _define(label: str, source: bytes) -> Function:
    file, _, name = label.rpartition(":")
    function: Function = _blamed_on(label, lambda text: names_defined_by(file, text), source).get(name)
    if not callable(function):
        raise ScenarioError(f"{file}: there is no function named {name!r}")
    return function


def _blamed_on(label: str, function: Function, argument: object) -> Any:
    try:
        return function(argument)
    except (Exception, SystemExit) as error:
        file = label.rpartition(":")[0]
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        where = f" on line {lines[-1]}" if lines else ""
        raise ScenarioError(f"{label} raised {type(error).__name__}{where}: {error}") from error
