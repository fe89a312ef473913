"""Asks a user's running program one line at a time, and never waits for it beyond the budget."""

import codecs
import os
import re
import selectors
import sys
import time
from subprocess import Popen
from typing import Any

from ...core.budget import Budget, OutOfBudgetError
from ...core.errors import ScenarioError
from .line_protocol import estimate_in

_LONGEST_ANSWER = 1_000  # bytes
_MOST_SHOWN = 20_000  # characters of standard error
_CHUNK = 1 << 16
_SECONDS_BETWEEN_POLLS = 0.05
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
        self._selector = selectors.PollSelector()
        self._selector.register(process.stdout, selectors.EVENT_READ)
        self._selector.register(process.stderr, selectors.EVENT_READ)
        os.set_blocking(self._input.fileno(), False)
        self._unsent = self._received = b""
        self._asked = 0
        self._slowest = 0.0
        self._is_cut_off = False

    def estimate(self, question: bytes) -> Any:
        if self._is_cut_off:
            self._budget.check()
        self._asked += 1
        self._send(question)
        self._await_line()
        line, _, rest = self._received.strip().decode("utf-8-sig", "replace").partition("\n")
        self._received = b""
        try:
            estimate = estimate_in(line.strip())
        except ValueError:
            hint = "write decimals with a point" if re.fullmatch(r"\d+,\d+\s*", line) else _ONE_LINE
            state = question.decode().strip()
            raise ScenarioError(
                f"{self._label} must answer with a number, but printed {line.strip()[:60]!r}; {hint}. "
                f"State {self._asked:,} was {state[:120]}{'...' * (len(state) > 120)}"
            ) from None
        if rest or self._unsent:
            raise self._out_of_step()
        return estimate

    def finish(self) -> None:
        """End its input, and hear it out. A number that is left over means that the answers were shifted."""
        if self._is_cut_off:
            return
        self._input.close()
        self._hear_out()
        for line in self._received.decode(errors="replace").splitlines():
            try:
                estimate_in(line.strip())
            except ValueError:
                continue
            raise self._out_of_step()

    def _await_line(self) -> None:
        began = last_in_budget = time.monotonic()
        is_hint_due = self._asked == 1
        while b"\n" not in self._received.lstrip():
            was_busy = self._exchange()
            if len(self._received) > _LONGEST_ANSWER and b"\n" not in self._received.lstrip():
                raise ScenarioError(
                    f"{self._label} printed over {_LONGEST_ANSWER:,} bytes that are no answer, "
                    f"beginning {self._received[:40].decode(errors='replace')!r}; {_ONE_LINE}"
                )
            if self._output not in self._selector.get_map() or not (was_busy or self._is_running()):
                raise self._ended()
            now = time.monotonic()
            if not self._budget.stop_reason:
                last_in_budget = now
            elif now - last_in_budget > _SECONDS_OF_GRACE:
                raise self._late(now - began)
            if is_hint_due and now - began > _SECONDS_BEFORE_HINT:
                is_hint_due = False
                _show(f"still waiting for the first answer of {self._label}; {_FLUSH}\n")
        if self._asked > 1:  # the first answer includes the program's start
            self._slowest = max(self._slowest, time.monotonic() - began)

    def _send(self, data: bytes) -> None:
        """As much as the pipe takes. A program that does not read must not block us."""
        was_waiting = bool(self._unsent)
        try:
            self._unsent = data[self._input.write(data) or 0 :]
        except BrokenPipeError:
            self._unsent = b""  # its output will tell what became of it
        if self._unsent and not was_waiting:
            self._selector.register(self._input, selectors.EVENT_WRITE)
        elif was_waiting and not self._unsent:
            self._selector.unregister(self._input)

    def _exchange(self) -> bool:
        """Serve the pipes that are ready. False if none was for a while."""
        ready = self._selector.select(_SECONDS_BETWEEN_POLLS)
        for pipe, _ in ready:
            if pipe.fileobj is self._input:
                self._send(self._unsent)
            elif not (data := os.read(pipe.fd, _CHUNK)):
                self._selector.unregister(pipe.fileobj)
            elif pipe.fileobj is not self._output:
                self._log.add(data)
            elif len(self._received) < _CHUNK:
                self._received += data
        return bool(ready)

    def _hear_out(self) -> None:
        deadline = time.monotonic() + _SECONDS_OF_GRACE
        while self._selector.get_map() and time.monotonic() < deadline:
            self._exchange()

    def _is_running(self) -> bool:
        return self._process.poll() is None

    def _ended(self) -> ScenarioError:
        self._hear_out()
        if self._is_running():
            time.sleep(2 * _SECONDS_BETWEEN_POLLS)  # its pipes close just before it exits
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
        self._is_cut_off = True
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


def _show(text: str) -> None:
    if sys.stderr:
        print(text, end="", file=sys.stderr, flush=True)
