"""Holds the answers of somebody's own solver against both of ours."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from ..adapters.answer_files import Answer, read_answers
from ..adapters.sources import STDIN, label_of, name_of
from ..kinds import KINDS
from ..problems.errors import IllegalPlanError, ScenarioError
from ..problems.results import PROVED_BEST, PROVED_IMPOSSIBLE, CheckResult, Result, Verdict
from ..problems.statements import Stated
from .loading import load

Parts = tuple[str, ...]


class Finding(StrEnum):
    MATCH = auto()
    MISMATCH = auto()
    UNDECIDED = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Comparison:
    finding: Finding
    answer: Answer | None = None
    reason: str | None = None

    def applied_to(self, checked: CheckResult) -> CheckResult:
        """The row with the verdict of all three answers."""
        if checked.verdict in (Verdict.ERROR, Verdict.SKIPPED) or self.reason is None:
            return checked
        conflict = self.finding is Finding.MISMATCH or checked.verdict is Verdict.DISAGREE
        return replace(
            checked,
            verdict=Verdict.DISAGREE if conflict else Verdict.INCONCLUSIVE,
            reason="; ".join(filter(None, (checked.reason, self.reason))),
        )

    def to_dict(self) -> dict[str, Any]:
        answer = self.answer
        return {
            "finding": self.finding.value,
            "reason": self.reason,
            "line": answer and answer.line,
            "cost": answer and answer.cost_text,
            "length": answer and answer.length,
        }


class OutsideAnswers:
    """An answer belongs to the scenario of that name, or else to the file whose path ends most like it."""

    def __init__(self, file: Path, paths: Sequence[str]) -> None:
        self._file = file
        self._by_name: dict[Parts, Answer] = {}
        for answer in read_answers(file):
            self._require_same(self._by_name.setdefault(_parts(answer.name), answer), answer)
        self._unused = set(self._by_name)
        self._by_path = self._match_paths(paths)

    @property
    def unused_names(self) -> list[str]:
        return [answer.name for name, answer in self._by_name.items() if name in self._unused]

    def compare(self, checked: CheckResult) -> Comparison:
        has_own_name = checked.name != name_of(checked.path)
        by_name = self._by_name.get(_parts(checked.name)) if has_own_name else None
        answer = by_name or self._by_path.get(checked.path)
        if answer is None:
            return Comparison(Finding.MISSING, reason=f"{self._file} has no answer for it")
        self._unused.discard(_parts(answer.name))
        if conflict := next(filter(None, (_conflict(answer, ours) for ours in checked.results)), None):
            if hint := _hint_at_cost(answer, checked):
                conflict += f"; {hint}"
            return Comparison(Finding.MISMATCH, answer, f"{self._file}, line {answer.line}, {conflict}")
        proved = any(ours.status in PROVED_BEST | PROVED_IMPOSSIBLE for ours in checked.results)
        return Comparison(Finding.MATCH if proved else Finding.UNDECIDED, answer)

    def _match_paths(self, paths: Sequence[str]) -> dict[str, Answer]:
        files: defaultdict[Parts, list[str]] = defaultdict(list)
        for path in dict.fromkeys(paths):
            whole = os.path.abspath(label_of(path))
            for ending in {*_endings(_parts(whole)), *_endings(_parts(os.path.splitext(whole)[0]))}:
                files[ending].append(path)

        best: dict[str, list[tuple[int, Answer]]] = defaultdict(list)
        for name, answer in self._by_name.items():
            endings = (*_endings(name), *_endings(_parts(os.path.splitext(answer.name)[0])))
            if ending := next((ending for ending in endings if ending in files), ()):
                path, *others = files[ending]
                if others and os.path.abspath(others[0]) != os.path.abspath(path):
                    raise ScenarioError(
                        f"{self._file}: line {answer.line}: {answer.name!r} could be {path} or {others[0]}; "
                        "give its path as the name"
                    )
                for path in files[ending]:
                    best[path].append((len(ending), answer))
        return {path: self._closest(candidates) for path, candidates in best.items()}

    def _closest(self, candidates: list[tuple[int, Answer]]) -> Answer:
        longest = max(shared for shared, _ in candidates)
        first, *others = (answer for shared, answer in candidates if shared == longest)
        for other in others:
            self._require_same(first, other)
            self._unused.discard(_parts(other.name))
        return first

    def _require_same(self, first: Answer, second: Answer) -> None:
        if first != second:
            raise ScenarioError(
                f"{self._file}: lines {first.line} and {second.line} give different answers "
                f"for {first.name!r}"
            )


def _parts(name: str) -> Parts:
    """Without case or, as a spreadsheet drops them, the zeros in front of a number."""
    parts = name.casefold().replace("\\", "/").split("/")
    return tuple(part.lstrip("0") if part.isdigit() else part for part in parts)


def _endings(parts: Parts) -> Iterator[Parts]:
    """The longest first."""
    return (parts[start:] for start in range(len(parts)))


def _hint_at_cost(answer: Answer, checked: CheckResult) -> str | None:
    """Why the answer's cost may differ from the optimum. The scenario is read again, so a pipe gets none."""
    best = next((ours for ours in checked.results if ours.status in PROVED_BEST), None)
    is_pipe = checked.path == STDIN or (os.path.exists(checked.path) and not os.path.isfile(checked.path))
    if is_pipe or best is None or best.cost is None or answer.cost is None:
        return None
    stated = Stated(answer.cost_text or "", answer.cost, answer.tolerance)
    planning = KINDS[best.kind].planning
    if stated.fits(best.cost) or planning is None or planning.load_plan_reader is None:
        return None
    for charge_pickup_turn in (False, True):  # the rule in force is the one that gives our cost
        with suppress(ScenarioError, IllegalPlanError):
            problem = load(checked.path, charge_pickup_turn=charge_pickup_turn).problem
            if planning.referee(problem, best.plan, best.horizon).cost == best.cost:
                return planning.load_plan_reader().hint_at_cost(problem, best.plan, stated)
    return None


def _conflict(answer: Answer, ours: Result) -> str | None:
    if answer.cost is None:
        if ours.cost is None:
            return None
        return f"says that there is no plan, but {ours.solver} has one of cost {ours.cost}"
    claim = f"gives cost {answer.cost_text}"
    if ours.status in PROVED_IMPOSSIBLE:
        return f"{claim}, but {ours.solver} proves that there is no plan"
    if ours.cost is not None and answer.cost - answer.tolerance > ours.cost:
        return f"{claim}, which is too high: {ours.solver} has a legal plan of cost {ours.cost}"
    if ours.lower_bound is not None and answer.cost + answer.tolerance < ours.lower_bound:
        return f"{claim}, which is too low: {ours.solver} proves that no plan costs under {ours.lower_bound}"
    if ours.status in PROVED_BEST and ours.length is not None and answer.length not in (None, ours.length):
        return (
            f"gives length {answer.length}, but {ours.solver} proves the least for that cost is {ours.length}"
        )
    return None
