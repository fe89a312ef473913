"""A heuristic that is a program of the user's, in any language. No shell is involved."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ...core.budget import Budget
from ...core.errors import ScenarioError
from ..background import Returned
from .conversation import Conversation
from .line_protocol import state_line
from .process_groups import guarded_process
from .supervision import watched

# A UserProgram is only a description, which workers are sent. The process belongs to one search.
_conversation: ContextVar[Conversation] = ContextVar("conversation")


@dataclass(frozen=True)
class UserProgram:
    label: str
    arguments: tuple[str, ...]

    @staticmethod
    def from_command(label: str, command: str) -> "UserProgram":
        try:
            arguments = _words_of(command)
        except ValueError as error:
            raise ScenarioError(f"{label} cannot be split into words: {str(error).lower()}") from None
        if not arguments or "\0" in command:
            raise ScenarioError(f'write a program of your own as "cmd:java Mine", not {label!r}')
        if not shutil.which(arguments[0]):
            raise ScenarioError(f"{label} cannot be started: {_why_not_found(arguments[0])}")
        return UserProgram(label, arguments)

    @property
    def files(self) -> list[str]:
        """Those that the command names, as `java Mine` names Mine.class."""
        names = (word + suffix for word in self.arguments for suffix in ("", ".class"))
        return [name for name in names if os.path.isfile(name)]

    def run_during(self, work: Callable[[], Returned], budget: Budget) -> Returned:
        with ExitStack() as stack:
            try:
                process = stack.enter_context(guarded_process(self.arguments))
            except OSError as error:
                hint = "if it is a script, put its interpreter first"
                raise ScenarioError(f"{self.label} cannot be started: {error.strerror}; {hint}") from None
            conversation = Conversation(self.label, process, budget)

            def converse() -> Returned:
                _conversation.set(conversation)
                return work()

            returned = watched(converse, conversation.look)
            conversation.finish()
            return returned

    def __call__(self, state: object) -> Any:
        """Only within `run_during`."""
        return _conversation.get().estimate(state_line(state))


def _words_of(command: str) -> tuple[str, ...]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # there a backslash is part of a path
    return tuple(words)


def _why_not_found(program: str) -> str:
    if not os.path.isfile(program):
        return f"there is no program {program!r}" + ("" if os.sep in program else " on PATH")
    if os.access(program, os.X_OK):
        return f"write ./{program} for a program in this folder"
    return f'{program} is not executable; put its interpreter first, as in "cmd:java Mine.java"'
