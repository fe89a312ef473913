"""Grades a class: each map is solved once, and held against every student's file of that name."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...adapters.outputs.csv_files import is_table
from ...adapters.outputs.result_files import is_same_file
from ...adapters.scenarios.sources import name_of, scenario_paths
from ...adapters.submissions.class_folders import matching_name, read_class
from ...adapters.submissions.feedback_files import is_feedback
from ...adapters.submissions.plan_files import CLUTTER
from ...checking.loading import load
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ...core.errors import ScenarioError
from ...core.gradebook import COLUMNS, Grade, Gradebook
from ...core.scenario import Scenario
from .verifying import Answer, Grader, require_plan_reader


def grade(
    maps: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    *,
    origin: int | None = None,
    horizon: int | None = None,
    charge_pickup_turn: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Gradebook:
    """Grade `submissions/STUDENT/MAP.txt` against `maps/MAP.*`. Returns a list, by student and then by map.

    `time_limit` is for each map. Raises ScenarioError for a bad map or option.
    A missing or bad plan file only costs its own row.
    """
    if not all(isinstance(folder, str | os.PathLike) for folder in (maps, submissions)):
        raise ScenarioError("grade takes the paths of two folders: the maps, and the submissions")
    settings = Settings(horizon=horizon, time_limit=time_limit)
    homework = Homework(os.fspath(maps), os.fspath(submissions), charge_pickup_turn=charge_pickup_turn)
    return homework.graded(settings, Watcher(), origin)


class Homework:
    """Reads the maps and lists the students when it is made, so that bad input is refused before the work."""

    def __init__(
        self, maps: str, submissions: str, *, charge_pickup_turn: bool, feedback: Path | None = None
    ) -> None:
        self.maps = _by_name(_load_maps(maps, submissions, charge_pickup_turn))
        is_unused = feedback and not any(feedback.glob("*"))
        self.students, loose = read_class(
            submissions, set(map(matching_name, self.maps)), [maps, *([str(feedback)] if is_unused else [])]
        )
        self._ignored = [
            file
            for file in loose
            if not is_table(file, COLUMNS)
            and not any(is_same_file(file, one.path) for one in self.maps.values())
        ]

    def graded(self, settings: Settings, watcher: Watcher, origin: int | None) -> Gradebook:
        """Raises KeyboardInterrupt once the watcher is interrupted: half a gradebook would mislead."""
        rows: list[Grade] = []
        best = {}
        for name, scenario in self.maps.items():
            grader = Grader(scenario, settings, watcher, origin)
            best[name] = grader.best
            rows += self._rows_for(name, grader)
            if watcher.interrupt.is_set():
                raise KeyboardInterrupt
        return Gradebook(rows, best, self._ignored)

    def _rows_for(self, name: str, grader: Grader) -> Iterator[Grade]:
        handed = [student.handed_for(name, self.maps[name].path) for student in self.students]
        graded = iter(grader.grade_all([Answer(one.path) for one in handed if not one.fault]))
        for student, (path, fault, is_missing) in zip(self.students, handed, strict=True):
            row = grader.ungraded(path, "missing" if is_missing else "unreadable") if fault else next(graded)
            yield Grade(student=student.name, map=name, **vars(replace(row, reason=fault or row.reason)))


def _load_maps(top: str, submissions: str, charge_pickup_turn: bool) -> list[Scenario]:
    scenarios, refused = [], {}
    for path in scenario_paths(top):
        if path != top and _is_no_map(path, top, submissions):
            continue
        try:
            scenarios.append(load(path, charge_pickup_turn=charge_pickup_turn))
        except ScenarioError as error:
            refused[path] = error
    for path, refusal in refused.items():
        if not any(is_same_file(path, file) for one in scenarios for file in one.named_files):
            raise refusal
    if not scenarios:
        raise ScenarioError(f"{top}: the folder holds no map")
    for scenario in scenarios:
        require_plan_reader(scenario)
    return scenarios


def _is_no_map(path: str, top: str, submissions: str) -> bool:
    """The class's folder and its feedback may lie among the maps."""
    inside = Path(path).relative_to(top)
    is_handed_in = any(is_same_file(Path(top, folder), submissions) for folder in inside.parents[1:])
    return (
        is_handed_in
        or any(part.startswith(CLUTTER) for part in inside.parts)
        or (os.path.exists(path) and not os.path.isfile(path))
        or is_feedback(path)
    )


def _by_name(scenarios: list[Scenario]) -> dict[str, Scenario]:
    seen: dict[str, Scenario] = {}
    for scenario in scenarios:
        other = seen.setdefault(matching_name(name_of(scenario.path)), scenario)
        if other is not scenario:
            raise ScenarioError(f"{other.path} and {scenario.path}: plans are matched by name, so rename one")
    return {name_of(scenario.path): scenario for scenario in scenarios}
