"""A constraint of the user's own, behind a guard that turns each of its faults into a ScenarioError."""

import inspect
import math
import reprlib
import sys
import time
import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from threading import Event
from types import FrameType
from typing import Any

from ...core.budget import OutOfBudgetError
from ...core.constraints import Cell, Constraint, Refusal, Turn, name_of
from ...core.errors import ScenarioError
from ..background import Returned
from .supervision import watched
from .user_code import fingerprint_of, names_defined_by, read_script

_SECONDS_FOR_A_STEP = 5.0
_LEAST_SECONDS = 2.0  # a short time limit is meant for the search
_SECONDS_ONCE_INTERRUPTED = 1.0
_STEPS_ALL_REPEATED = 200  # after these, only a sample is
_STEPS_BETWEEN_REPEATS = 61


class UserConstraint(Constraint):
    """It equals only itself, so no cache mistakes it for an earlier form of the user's object.

    One from a file holds the file's text, so that a worker needs no shared disk.
    """

    def __init__(self, given: object) -> None:
        """From FILE.py:NAME, an object, a class or a factory. None of the user's code runs before `load`."""
        self._given, self._source, self.files = given, None, list[str]()
        self._name = getattr(given, "__name__", type(given).__name__)
        if isinstance(given, str):
            file, _, self._name = given.rpartition(":")
            if not file or not self._name.isidentifier():
                raise ScenarioError(f"write a constraint of your own as FILE.py:NAME, not {given!r}")
            self._source, self.files = read_script(file), [file]
        self._made: Any = None
        self._steps = 0
        self._earlier: tuple[Hashable, Turn, object] | None = None

    def __str__(self) -> str:
        return self._name

    def __getstate__(self) -> dict[str, Any]:
        """What was made from a file cannot be pickled, and is made again."""
        return vars(self) | {"_made": None, "_earlier": None, "_steps": 0}

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(str(self._given), self._source, self.files)

    def load(self) -> Any:
        if self._made is None:
            made = self._run("loading", self._make)
            for half in ("step", "post"):
                method = getattr(made, half, None)
                if not callable(method) or getattr(method, "__func__", None) is getattr(Constraint, half):
                    fault = f"has no method '{half}'; it needs step(memory, turn) and post(model)"
                    raise self._error(fault, _place_of(type(made)))
            self._made, self._name = made, self._run("__str__", name_of, made)
        return self._made

    def start(self, trucks: tuple[Cell, ...]) -> Hashable:
        made = self.load()
        if not hasattr(made, "start"):
            return ()
        self._earlier = None  # an object may learn of the map here
        memory: Hashable = self._checked("start", self._run("start", made.start, trucks))
        if isinstance(memory, Refusal):
            raise self._nonsense("start", "returned a Refusal, but only step can refuse")
        self._require_same("start", memory, trucks)
        return memory

    def step(self, memory: Any, turn: Turn) -> Hashable | Refusal:
        after = self._checked("step", self._run("step", self.load().step, memory, turn))
        if isinstance(after, bool) and not isinstance(memory, bool):
            raise self._nonsense("step", f"returned {after}; return the memory, or emberplan.Refusal()")
        number = self._steps = self._steps + 1
        if number < _STEPS_ALL_REPEATED or number % _STEPS_BETWEEN_REPEATS == 0:
            self._require_same("step", after, memory, turn)
            if self._earlier:
                self._require_same("step", self._earlier[2], *self._earlier[:2])
            if number & (number - 1) == 0 or not self._earlier:
                self._earlier = memory, turn, after
        return Refusal(str(after.why)) if isinstance(after, Refusal) else after

    def post(self, model: Any) -> None:
        if inspect.isgenerator(self._run("post", self.load().post, model)):
            raise self._nonsense("post", "yields, but must add to model.cp_model")

    def _make(self) -> object:
        given = self._given
        if self._source is not None:
            file, _, name = str(given).rpartition(":")
            if (given := names_defined_by(file, self._source).get(name)) is None:
                raise ScenarioError(f"{file}: there is nothing named {name!r}")
        return (
            given() if isinstance(given, type) or (callable(given) and not hasattr(given, "step")) else given
        )

    def _run(self, part: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Every call of the user's code goes through here, which is where `supervise` looks for it."""
        try:
            return function(*arguments)
        except (ScenarioError, OutOfBudgetError):
            raise
        except (Exception, SystemExit) as error:
            frames = list(traceback.walk_tb(error.__traceback__))[1:]
            fault = f"raised {type(error).__name__} in {part}: {error}"
            raise self._error(fault, self._place_among(frames) or _place_of(function)) from error

    def _checked(self, half: str, memory: Any) -> Any:
        if isinstance(memory, Refusal):
            return memory
        if memory is None or memory is Refusal:
            shown = memory and "the class Refusal"
            raise self._nonsense(
                half, f"returned {shown}; return a memory, such as (), or emberplan.Refusal()"
            )
        self._run(half, self._require_value, half, memory)
        return memory

    def _require_value(self, half: str, memory: object) -> None:
        try:
            hash(memory)
        except TypeError:
            fault = f"returned {reprlib.repr(memory)}, which is not hashable; use tuples and frozensets"
            raise self._nonsense(half, fault) from None

    def _require_same(self, half: str, before: object, *arguments: object) -> None:
        again = self._run(half, getattr(self._made, half), *arguments)
        both_refuse = isinstance(before, Refusal) and isinstance(again, Refusal)
        if not both_refuse and self._run(half, lambda: bool(again != before)):
            fault = f"gave {reprlib.repr(before)} and then {reprlib.repr(again)} for the same arguments"
            raise self._nonsense(half, f"{fault}; keep all that changes in the memory, as a plain value")

    def _nonsense(self, half: str, fault: str) -> ScenarioError:
        return self._error(f"is at fault: its {half} {fault}", _place_of(getattr(self._made, half)))

    def _error(self, fault: str, place: str | None) -> ScenarioError:
        place = place or next(iter(self.files), None)
        return ScenarioError(f"{place + ': ' if place else ''}the constraint {self} {fault}")

    def _place_among(self, frames: Sequence[tuple[FrameType, int]]) -> str | None:
        """The last line of the user's file in a stack, outermost first."""
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        outside = (file for file, _ in places if file != __file__)
        own = next(iter(self.files), None) or next(outside, None)
        return next((f"{file}: line {line}" for file, line in reversed(places) if file == own), None)


def supervise(
    constraints: Sequence[UserConstraint],
    work: Callable[[], Returned],
    time_limit: float | None,
    interrupt: Event,
) -> Returned:
    """Do work that calls these constraints. Raises ScenarioError if one call does not return."""
    limit = max(time_limit or math.inf, _LEAST_SECONDS)
    seen: dict[FrameType, float] = {}

    def look() -> None:
        nonlocal seen
        calls, now = dict(_calls_under_way(constraints)), time.monotonic()
        seen = {call: seen.get(call, now) for call in calls}
        for call, inner in calls.items():
            constraint, part = call.f_locals["self"], call.f_locals["part"]
            patience = limit if part in ("loading", "post") else min(limit, _SECONDS_FOR_A_STEP)
            if now - seen[call] > (_SECONDS_ONCE_INTERRUPTED if interrupt.is_set() else patience):
                fault = f"seems to hang: its {part} had not ended after {now - seen[call]:.0f} s"
                raise constraint._error(fault, constraint._place_among(inner))

    return watched(work, look)


def _calls_under_way(
    constraints: Sequence[UserConstraint],
) -> Iterator[tuple[FrameType, list[tuple[FrameType, int]]]]:
    """On any thread: each frame of `_run`, and the stack inside it."""
    for innermost in sys._current_frames().values():
        stack = list(traceback.walk_stack(innermost))[::-1]
        for depth, (frame, _) in enumerate(stack):
            if frame.f_code is UserConstraint._run.__code__ and frame.f_locals.get("self") in constraints:
                yield frame, stack[depth + 1 :]


def _place_of(defined: Any) -> str | None:
    """Where a function begins, or a class's first method."""
    candidates = vars(defined).values() if isinstance(defined, type) else [defined]
    code = next(filter(None, (getattr(each, "__code__", None) for each in candidates)), None)
    return (
        f"{code.co_filename}: line {code.co_firstlineno}" if code and code.co_filename != __file__ else None
    )
