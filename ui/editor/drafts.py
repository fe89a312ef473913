"""A draft is a scenario as the page holds it: the values of its YAML keys."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ...adapters.scenarios.documents import Document, parse_document
from ...adapters.scenarios.sources import Source
from ...checking.loading import kind_of, scenario_of
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ...domains.convoy.board_text import board_lines, usual_goal
from ...domains.parking.schema import spelled_out as parking_keys
from ...domains.rescue.writing import declared_keys
from ...experiments.generation.generating import writer_of
from ..views.view import view_of

Draft = dict[str, Any]


def _rescue_keys(problem: Any) -> Draft:
    return declared_keys(problem)


def _convoy_keys(problem: Any) -> Draft:
    return {"start": problem.rows_of(problem.start), "goal": problem.rows_of(problem.goal)}


# These kinds name no files, so nothing that the page sends can make the server read one.
EDITABLE: dict[str, Callable[[Any], Draft]] = {
    "rescue": _rescue_keys,
    "convoy": _convoy_keys,
    "parking": parking_keys,
}


def draft_of(scenario: Scenario) -> Draft:
    common = {"kind": scenario.kind, "name": scenario.name, "horizon": scenario.horizon}
    return common | EDITABLE[scenario.kind](scenario.problem)


def from_source(source: Source) -> Scenario:
    return _editable(parse_document(source), source)


def from_draft(draft: Mapping[str, object]) -> Scenario:
    # Through text, so that a draft meets the same reader and the same limits as a file.
    source = Source(json.dumps(draft, ensure_ascii=False), Path("untitled.yaml"))
    document = parse_document(source)
    document.lines.clear()
    return _editable(document, source)


def text_of(scenario: Scenario, file_name: str) -> str:
    """The scenario as a file of this name: a map alone for .txt, and otherwise YAML."""
    draft, extras = draft_of(scenario), []
    if scenario.horizon is not None:
        extras.append(f"horizon: {scenario.horizon}\n")
    if "goal" in draft and scenario.problem.goal != usual_goal(len(scenario.problem.goal)):
        extras.append("goal: |2\n" + "".join(f"  {line}\n" for line in board_lines(draft["goal"])))
    if Path(file_name).suffix.lower() == ".txt":
        require_map_alone(scenario)
        return writer_of(scenario.kind, "txt")(scenario.problem)
    if scenario.name != Path(file_name).stem:
        extras.append(f"name: {json.dumps(scenario.name, ensure_ascii=False)}\n")
    return writer_of(scenario.kind, "yaml")(scenario.problem) + "".join(extras)


def require_map_alone(scenario: Scenario) -> None:
    is_map = scenario.kind == "rescue" and set(declared_keys(scenario.problem)) == {"map"}
    if not is_map or scenario.horizon is not None:
        raise ScenarioError("a .txt file holds a rescue map alone, with no horizon or other rule; use YAML")


def _editable(document: Document, source: Source) -> Scenario:
    if (kind := kind_of(document)) not in EDITABLE:
        named = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        raise ScenarioError(f"the editor cannot show {named} scenario; it edits {', '.join(EDITABLE)}")
    scenario = scenario_of(document, source, str(source.file))
    view_of(kind).require_playable(scenario.problem)
    return scenario
