"""Finds each scenario's answer in the file of somebody's own solver."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...adapters.scenarios.sources import label_of, name_of
from ...adapters.submissions.answer_files import Answer, read_answers
from ...core.errors import ScenarioError
from ...core.results import CheckResult

Parts = tuple[str, ...]


class AnswerIndex:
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

    def take(self, checked: CheckResult) -> Answer | None:
        """The scenario's answer, which then counts as used."""
        has_own_name = checked.name != name_of(checked.path)
        by_name = self._by_name.get(_parts(checked.name)) if has_own_name else None
        answer = by_name or self._by_path.get(checked.path)
        if answer is not None:
            self._unused.discard(_parts(answer.name))
        return answer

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
