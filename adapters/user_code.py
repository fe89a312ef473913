"""A heuristic of the user's own. This is the only place that runs users' code, and no scenario leads here."""

import hashlib
import math
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from ..core.errors import ScenarioError

Function = Callable[[Any], object]


@dataclass(frozen=True)
class UserHeuristic:
    """It holds the file's text rather than its path, so that a worker needs no shared disk."""

    label: str
    definition: bytes | Function

    @staticmethod
    def is_meant_by(text: str) -> bool:
        return ":" in text or text.endswith(".py")

    @staticmethod
    def from_flag(text: str) -> "UserHeuristic":
        file, _, name = text.rpartition(":")
        if not file or not name.isidentifier():
            raise ScenarioError(f"write a heuristic of your own as FILE.py:FUNCTION, not {text!r}")
        try:
            heuristic = UserHeuristic(text, Path(file).read_bytes())
        except OSError as error:
            raise ScenarioError(f"{file}: cannot be read: {error.strerror}") from None
        heuristic._function()  # so that a broken file is refused before any work
        return heuristic

    @staticmethod
    def from_function(function: Function) -> "UserHeuristic":
        return UserHeuristic(getattr(function, "__name__", type(function).__name__), function)

    @property
    def fingerprint(self) -> str:
        """The label, and what changes when the file does."""
        if not isinstance(self.definition, bytes):
            return self.label
        return f"{self.label} sha256:{hashlib.sha256(self.definition).hexdigest()}"

    def __call__(self, state: object) -> Any:
        """The estimate for a state: a float, or (lost, distress, turns) with its fractions kept exact.

        Whatever goes wrong in the user's code is a ScenarioError.
        """
        function = self._function()
        with _blamed_on(self.label):
            value = function(state)
        try:
            if isinstance(value, tuple) and len(value) == 3:
                return tuple(part if type(part) in (int, Fraction) else _number(part) for part in value)
            return _number(value)
        except (TypeError, ValueError, OverflowError):
            message = f"{self.label} must return a number, but gave {value!r:.60} for {state}"
            raise ScenarioError(message) from None

    def _function(self) -> Function:
        return _define(self.label, self.definition) if isinstance(self.definition, bytes) else self.definition


def _number(value: Any) -> float:
    if isinstance(value, str | bytes | bool) or math.isnan(float(value)):
        raise ValueError(value)
    return float(value)


@cache
def _define(label: str, source: bytes) -> Function:
    file, _, name = label.rpartition(":")
    # Dataclasses look their module up by name, and a script expects to import what lies beside it.
    module = sys.modules["emberplan_user_heuristic"] = types.ModuleType("emberplan_user_heuristic")
    module.__file__ = file
    sys.path.append(str(Path(file).absolute().parent))
    with _blamed_on(label):
        exec(compile(source, file, "exec"), vars(module))
    function: Function | None = vars(module).get(name)
    if not callable(function):
        raise ScenarioError(f"{file}: there is no function named {name!r}")
    return function


@contextmanager
def _blamed_on(label: str) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not break --json
            yield
    except (Exception, SystemExit) as error:
        file = label.rpartition(":")[0]
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        where = f" on line {lines[-1]}" if lines else ""
        raise ScenarioError(f"{label} raised {type(error).__name__}{where}: {error}") from error
