"""Asks a user's running program one line at a time.

Reads and writes block, as Windows cannot wait on pipes. So one thread asks, and another calls `look`.
"""

import codecs
import re
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from subprocess import Popen, TimeoutExpired
from typing import IO, Any

from ...core.budget import Budget, OutOfBudgetError
from ...core.errors import ScenarioError
from ..background import Background
from .line_protocol import estimate_in

_LONGEST_ANSWER = 1_000  # bytes
_MOST_SHOWN = 20_000  # characters of standard error
_CHUNK = 1 << 16
_MOST_CHUNKS_LEFT_OVER = 16
_SECONDS_OF_GRACE = 0.5  # for an answer that is under way when the budget ends, and for the program to exit
_SECONDS_BEFORE_HINT = 5.0
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FLUSH = "it must print a number and a newline for each line that it reads, and flush its output"
_ONE_LINE = "print one line for each state, and anything else to standard error"


class Conversation:
    """Whatever the program does wrong is a ScenarioError that begins with `label`."""

    def __init__(self, label: str, process: Popen[bytes], budget: Budget) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._label, self._process, self._budget = label, process, budget
        self._input, self._output = process.stdin, process.stdout
        self._log = _Log(label)
        self._logging = _reading(process.stderr, self._log.add)
        self._asked = 0
        self._asked_at: float | None = None  # while an answer is awaited
        self._slowest = 0.0
        self._last_in_budget = self._last_alive = time.monotonic()
        self._is_hint_due = True

    def estimate(self, question: bytes) -> Any:
        self._asked += 1
        self._asked_at = began = time.monotonic()
        self._send(question)
        line, _, rest = self._receive().strip().decode("utf-8-sig", "replace").partition("\n")
        self._asked_at = None
        if self._asked > 1:  # the first answer includes the program's start
            self._slowest = max(self._slowest, time.monotonic() - began)
        try:
            estimate = estimate_in(line.strip())
        except ValueError:
            hint = "write decimals with a point" if re.fullmatch(r"\d+,\d+\s*", line) else _ONE_LINE
            state = question.decode().strip()
            raise ScenarioError(
                f"{self._label} must answer with a number, but printed {line.strip()[:60]!r}; {hint}. "
                f"State {self._asked:,} was {state[:120]}{'...' * (len(state) > 120)}"
            ) from None
        if rest:
            raise self._out_of_step()
        return estimate

    def look(self) -> None:
        """Raises if an answer is awaited past the budget, or past the program's end."""
        now, asked_at = time.monotonic(), self._asked_at
        if asked_at is None or not self._budget.stop_reason:
            self._last_in_budget = now
        if asked_at is None or self._process.poll() is None:
            self._last_alive = now
        if asked_at is None:
            return
        if now - self._last_alive > _SECONDS_OF_GRACE:  # a program that it started holds its output open
            raise self._ended()
        if now - self._last_in_budget > _SECONDS_OF_GRACE:
            raise self._late(now - asked_at)
        if self._is_hint_due and self._asked == 1 and now - asked_at > _SECONDS_BEFORE_HINT:
            self._is_hint_due = False
            _show(f"still waiting for the first answer of {self._label}; {_FLUSH}\n")

    def finish(self) -> None:
        """End its input, and hear it out. A number that is left over means that the answers were shifted."""
        self._input.close()
        left_over = deque[bytes](maxlen=_MOST_CHUNKS_LEFT_OVER)
        if _reading(self._output, left_over.append).ends_within(_SECONDS_OF_GRACE):
            self._logging.ends_within(_SECONDS_OF_GRACE)
        if any(map(_is_estimate, b"".join(left_over.copy()).decode(errors="replace").splitlines())):
            raise self._out_of_step()

    def _send(self, data: bytes) -> None:
        with suppress(OSError):  # its output will tell what became of it
            while data:
                data = data[self._input.write(data) :]

    def _receive(self) -> bytes:
        received = b""
        while b"\n" not in received.lstrip():
            if len(received) > _LONGEST_ANSWER:
                raise ScenarioError(
                    f"{self._label} printed over {_LONGEST_ANSWER:,} bytes that are no answer, "
                    f"beginning {received[:40].decode(errors='replace')!r}; {_ONE_LINE}"
                )
            if not (data := self._output.read(_CHUNK)):
                raise self._ended()
            received += data
        return received

    def _ended(self) -> ScenarioError:
        self._asked_at = None
        self._logging.ends_within(_SECONDS_OF_GRACE)
        with suppress(TimeoutExpired):
            self._process.wait(_SECONDS_OF_GRACE)  # its pipes close just before it exits
        code = self._process.poll()
        if code is None:
            how = "closed its output"
        else:
            how = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
        why = self._log.last_words or ("it must answer every line until its input ends" if not code else "")
        return ScenarioError(
            f"{self._label} {how} before it answered state {self._asked:,}{why and ': '}{why}"
        )

    def _late(self, waited: float) -> Exception:
        """A program that is only as slow as it was before has done nothing wrong."""
        reason = self._budget.stop_reason
        if reason == "interrupted" or waited < 2 * self._slowest:
            return OutOfBudgetError(f"{reason}, and your heuristic {self._label} had not answered")
        hint = _FLUSH if self._asked == 1 else "it may be stuck in a loop"
        return ScenarioError(f"{self._label} had not answered state {self._asked:,} when {reason}; {hint}")

    def _out_of_step(self) -> ScenarioError:
        return ScenarioError(f"{self._label} printed more lines than it had read; {_ONE_LINE}")


class _Log:
    """The program's standard error. Its beginning is passed on as plain text, and its end is kept."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._room = _MOST_SHOWN
        self._end = ""

    def add(self, data: bytes) -> None:
        text = _CONTROLS.sub("", self._decode(data))
        self._end = (self._end + text)[-_CHUNK:]
        if self._room >= 0:
            _show(text[: self._room])
            self._room -= len(text)
            if self._room < 0:
                _show(f"\nthe rest of the standard error of {self._label} is not shown\n")

    @property
    def last_words(self) -> str:
        """In a stack trace the cause is the last line that is not indented."""
        return next((line[:200] for line in reversed(self._end.splitlines()) if line[:1].strip()), "")


def _reading(pipe: IO[bytes], hear: Callable[[bytes], None]) -> Background[None]:
    """A thread that runs until the pipe ends or is closed."""

    def read() -> None:
        while data := pipe.read(_CHUNK):
            hear(data)

    thread = Background(read)
    thread.start()
    return thread


def _is_estimate(line: str) -> bool:
    try:
        estimate_in(line.strip())
    except ValueError:
        return False
    return True


def _show(text: str) -> None:
    if sys.stderr:
        print(text, end="", file=sys.stderr, flush=True)
