"""What `grade` finds of a class, as users and their scripts see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import display, grades
from .grades import VerifyResult, VerifyResults
from .results import Result

COLUMNS = ("student", "map", *grades.COLUMNS)


@dataclass(frozen=True, kw_only=True)
class Grade(VerifyResult):
    """One student's answer to one map."""

    student: str
    map: str

    def to_dict(self) -> dict[str, Any]:
        """The object that `grade --json` prints, ready for `json.dumps`."""
        return {"student": self.student, "map": self.map, **super().to_dict()}


class Gradebook(VerifyResults):
    """The list that `grade` returns: by student, and then by map."""

    def __init__(self, rows: Iterable[Grade], best: dict[str, Result], ignored: list[str]) -> None:
        self.by_student: dict[str, list[Grade]] = {}
        for row in rows:
            self.by_student.setdefault(row.student, []).append(row)
        super().__init__(row for own in self.by_student.values() for row in own)
        self.best = best  # by map
        self.ignored = ignored  # the files that lie in no student's folder

    def feedback(self, student: str) -> str:
        """What `grade --feedback` writes for this student."""
        return display.presenter().feedback(self, student)
