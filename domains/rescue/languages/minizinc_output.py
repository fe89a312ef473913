"""Reads what MiniZinc prints for an exported model: as data, as JSON or as a JSON stream."""

import re
from collections.abc import Callable
from itertools import takewhile

from ....core.errors import ScenarioError
from ....core.model_files import Subject
from ...answers.model_stamps import stamps_in
from ...answers.submissions import Submission
from ..compiler import CompiledRescue
from ..rules import Plan

_TELLING = re.compile(r'^(=====[A-Z]+=====|% emberplan-\w|model = "emberplan-)|"model" ?: "emberplan-', re.M)
_STREAM = re.compile(r'^\{"type": "(solution|status|trace|comment)"', re.M)
_POSITIONS = re.compile(r'\bat"? ?[=:]\s*(?:array2d\([\d., ]*)?(\[[\d\s,|:\[\]]*\])')
_PLACE = re.compile(r"\b(\d+)\b(?!:)")  # a number before a colon heads a row or a column
_NO_SOLUTION = re.compile(r'^=====UNSATISFIABLE=====|"status": "UNSATISFIABLE"', re.M)
_GONE = 0


def read_output(text: str, subject_of: Callable[[], Subject]) -> Submission[Plan] | None:
    """The last solution, which is the best. None if the text is not MiniZinc's."""
    if not _TELLING.search(text) and not _STREAM.search(text):
        return None
    text = text.replace(r"\n", "\n")
    subject, stamps = subject_of(), stamps_in(text)
    for stamp in stamps:
        subject.require_same(*stamp)
    solutions = _POSITIONS.findall(text)
    if not solutions and not _NO_SOLUTION.search(text):
        raise ScenarioError("this output of MiniZinc holds no solution (the array 'at') and no proof")
    horizon = stamps.pop()[1] if len(stamps) == 1 else None
    if horizon is None:
        raise ScenarioError(
            "this output of MiniZinc does not name one exported model; "
            "keep all that one run prints: minizinc MODEL.mzn > FILE"
        )
    if solutions:
        return Submission(_plan(subject.compiled, horizon, _PLACE.findall(solutions[-1])))
    if subject.horizon is None:
        raise ScenarioError(
            f"this says only that no plan fits the horizon {horizon}; verify it with --horizon {horizon}"
        )
    return Submission(None)


def _plan(compiled: CompiledRescue, horizon: int, numbers: list[str]) -> Plan:
    trucks, turns = len(compiled.task.starts), horizon + 1
    if len(numbers) != trucks * turns:
        raise ScenarioError(f"the array 'at' has {len(numbers)} numbers, not {trucks} x {turns}")
    if any(len(number) > 9 or int(number) > compiled.task.places for number in numbers):
        raise ScenarioError(f"the array 'at' has a place above the last, {compiled.task.places}")
    paths = []
    for truck, start in enumerate(compiled.task.starts):
        row = list(map(int, numbers[truck * turns : (truck + 1) * turns]))
        path = [place - 1 for place in takewhile(lambda place: place != _GONE, row)]
        if path[:1] != [start] or len(path) == turns or any(row[len(path) :]):
            raise ScenarioError(f"row {truck + 1} of 'at' does not lead from that truck's start off the map")
        paths.append(path)
    return compiled.plan_of(paths)
