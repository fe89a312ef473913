"""Prints the rows of `check` as they arrive, and keeps the totals that give its summary and exit code."""

import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...adapters.scenarios.sources import name_of
from ...core.results import Verdict
from ...experiments.batches.campaigns import Row
from ...experiments.marking.outside_answers import OutsideAnswers
from ..views.campaigns import answers_line, progress_bar, reuse_line, unused_answers_message
from ..views.verdicts import VerdictTable, totals_line
from . import exit_codes
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .watching import StatusLine


class Report:
    def __init__(
        self,
        paths: Sequence[str],
        status: StatusLine,
        *,
        as_json: bool,
        log: Path | None,
        answers: OutsideAnswers | None,
    ) -> None:
        self._total = len(paths)
        self._table = VerdictTable({path: name_of(path) for path in paths})
        self._status = status
        self._as_json = as_json
        self._log = log
        self._answers = answers
        self._verdicts: Counter[Verdict] = Counter()
        self._findings: Counter[str] = Counter()
        self._codes: set[ExitCode] = set()
        self._reused = 0
        self._started = time.monotonic()

    def begin(self) -> None:
        if not self._as_json:
            print_lines([self._table.heading()])
        self._show_progress()

    def add(self, row: Row) -> None:
        checked = row.checked
        extras: dict[str, object] = {"reused": row.reused} if self._log else {}
        if self._answers:
            comparison = self._answers.compare(checked)
            checked = comparison.applied_to(checked)
            extras["against"] = comparison.to_dict()
            self._findings[comparison.finding] += 1
        self._verdicts[checked.verdict] += 1
        self._codes.add(code := exit_codes.of_check(checked))
        self._reused += row.reused
        self._show_progress()

        if self._as_json or not row.reused or code is not ExitCode.OK:
            lines = [json.dumps(checked.to_dict() | extras)] if self._as_json else self._table.lines(checked)
            with self._status.cleared():
                print_lines(lines)
                if checked.verdict is Verdict.ERROR and (self._as_json or not sys.stdout.isatty()):
                    print_message(str(checked.reason))

    def end(self, *, interrupted: bool) -> ExitCode:
        if interrupted:
            self._codes.add(ExitCode.INTERRUPTED)
            hint = "; the same command goes on from there" if self._log else ""
            print_message(f"interrupted after {self._verdicts.total():,} of {self._total:,}{hint}")
        elif self._answers and (unused := self._answers.unused_names):
            print_message(unused_answers_message(unused))
        if not self._as_json:
            print_lines([""])
            if self._log:
                fresh, seconds = self._verdicts.total() - self._reused, time.monotonic() - self._started
                print_lines([reuse_line(str(self._log), fresh, self._reused, seconds)])
            if self._answers:
                print_lines([answers_line(self._findings)])
            print_lines([totals_line(self._verdicts)])
        return exit_codes.gravest(self._codes)

    def _show_progress(self) -> None:
        fresh, left = self._verdicts.total() - self._reused, self._total - self._verdicts.total()
        seconds_left = (time.monotonic() - self._started) / fresh * left if fresh else None
        self._status.title = progress_bar(self._verdicts.total(), self._total, seconds_left)
