"""Reads a plan as PDDL planners write it, such as Fast Downward's sas_plan: an action a line, in brackets."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ...core.errors import ScenarioError
from ...core.model_files import Subject
from .model_stamps import stamps_in

# Some planners put a time before an action, and a duration after it.
_ACTION = re.compile(r"(?:[\d.]+ *: *)?\(\s*([a-z][\w-]*)([\w\s-]*)\)(?: *\[[\d.]+\])?")
_START = re.compile(r"^[\d.: \t]*\([ \t]*start[ \t]+emberplan-", re.MULTILINE | re.IGNORECASE)
_FAST_DOWNWARD = re.compile(r"^; cost = \d+ \((general|unit) cost\)", re.MULTILINE)


@dataclass(frozen=True)
class Action:
    line: int
    name: str
    arguments: tuple[str, ...]

    def unknown(self) -> ScenarioError:
        return ScenarioError(
            f"line {self.line}: the exported model has no such action, or none at this point"
        )


def read_actions(text: str, subject: Callable[[], Subject]) -> list[Action] | None:
    """Those after `start`, which must name this scenario. None if the text is no PDDL plan."""
    if not _START.search(text) and not _FAST_DOWNWARD.search(text):
        return None
    actions = []
    for number, line in enumerate(text.lower().splitlines(), start=1):
        if written := line.partition(";")[0].strip():
            if not (found := _ACTION.fullmatch(written)):
                raise ScenarioError(f"line {number}: this is not a PDDL action in brackets")
            actions.append(Action(number, found[1], tuple(found[2].split())))
    stamps = stamps_in(" ".join(actions[0].arguments)) if actions and actions[0].name == "start" else None
    if not stamps:
        raise ScenarioError("this PDDL plan lacks the action 'start', which names the exported scenario")
    subject().require_same(*stamps.pop())
    return actions[1:]
