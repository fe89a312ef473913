"""Writes a scenario into the text that it came from, changing only what was edited."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ....adapters.scenarios.documents import parse_document
from ....adapters.scenarios.sources import Source
from ....core.errors import ScenarioError
from ....core.scenario import Scenario
from ....domains.convoy.board_text import board_lines
from .. import drafts
from . import drawings, yaml_edits
from .written_keys import has_usual_goal, plainly_edited, respelled

_ITEM_NAMES = {
    "people": ("row", "col"),
    "exits": ("side", "row", "col"),
    "constraints": ("first", "then", "closed", "from", "to", "at_most", "in", "seats"),
}


def rewritten(source: Source, scenario: Scenario) -> str:
    """The source's text, made to hold this scenario of the same kind."""
    return _first_true(_edits(source, scenario), scenario, source.file)


def exported(scenario: Scenario, file_name: str, origin: Source | None = None) -> str:
    """A new file, with the comments or the title of `origin`, and its layout if the format is the same."""
    return _first_true(_exports(scenario, Path(file_name), origin), scenario, Path(file_name))


def is_yaml(source: Source) -> bool:
    return bool(parse_document(source).lines)  # a drawing alone has no keys


def _meaning(scenario: Scenario) -> drafts.Draft:
    """The order of the exits means nothing, so a file keeps its own."""
    draft = drafts.draft_of(scenario)
    return draft | {"exits": set(map(str, draft.get("exits", ["left"])))}


def _first_true(texts: Iterator[str], scenario: Scenario, file: Path) -> str:
    """Nothing is handed out that does not read back as the scenario."""
    for text in texts:
        source = Source(text, file)
        try:
            found = drafts.from_source(source)
        except ScenarioError:
            continue
        if not is_yaml(source):  # a drawing is named by its file
            found = replace(found, name=scenario.name)
        if _meaning(found) == _meaning(scenario):
            return text
    raise ScenarioError(f"this change cannot be written in the layout of {file.name}; download it as YAML")


def _edits(source: Source, scenario: Scenario) -> Iterator[str]:
    before = drafts.from_source(source)
    if _meaning(before) == _meaning(scenario):
        yield source.text
    if is_yaml(source):
        for values in (respelled(before, scenario), plainly_edited(before, scenario)):
            if (text := yaml_edits.edited(source.text, values, _ITEM_NAMES)) is not None:
                yield text
    elif scenario.kind == "rescue":
        drafts.require_map_alone(scenario)
        lines = drawings.redrawn_map(source.text.splitlines(), before.problem.rows, scenario.problem.rows)
        yield drawings.relined(source.text, lines)
    elif scenario.horizon is not None:
        raise ScenarioError("this file holds a board alone, with no horizon; use YAML")
    else:
        yield from _board_edits(source.text, before, scenario)


def _board_edits(text: str, before: Scenario, scenario: Scenario) -> Iterator[str]:
    new, values, lines = drafts.draft_of(scenario), respelled(before, scenario), text.splitlines()
    goal = [] if has_usual_goal(scenario) else ["", "Goal:", *board_lines(new["goal"])]
    whole = "\n".join(lines)
    start = str(values["start"]) + whole[len(str(before.written["start"])) :]
    if "goal" in before.written:
        kept = len(start) - len(str(before.written["goal"]))
        yield drawings.relined(text, (start[:kept] + str(values["goal"])).split("\n"))
    else:
        yield drawings.relined(text, start.split("\n") + goal)
    yield drawings.relined(text, _commented(_board_notes(lines)) + board_lines(new["start"]) + goal)


def _exports(scenario: Scenario, file: Path, origin: Source | None) -> Iterator[str]:
    is_drawing = file.suffix.lower() == ".txt"
    before = drafts.from_source(origin) if origin else None
    if origin is None or before is None or before.kind != scenario.kind:
        yield drafts.text_of(scenario, file.name)
        return
    if is_yaml(origin) != is_drawing:
        yield from _edits(Source(origin.text, file), scenario)
    text, notes = drafts.text_of(scenario, file.name), notes_of(origin, before)
    if is_drawing:
        notes = [scenario.name, *notes] if before.written.get("name") else notes
        yield "".join(f"{note}\n" for note in notes) + text
    yield "".join(f"{comment}\n" for comment in _commented(notes)) + text
    yield text


def notes_of(source: Source, scenario: Scenario) -> list[str]:
    """What a file says beside its scenario."""
    if is_yaml(source):
        return [comment.lstrip("# ") for comment in yaml_edits.comments(source.text)]
    lines = source.text.splitlines()
    return drawings.title_of(lines) if scenario.kind == "rescue" else _board_notes(lines)


def _board_notes(lines: list[str]) -> list[str]:
    found = (re.search(r"(?<=#).*|^\s*(?!goal|target|final)[^\W\d_]{3}.*", line, re.I) for line in lines)
    return [note[0].strip() for note in found if note]


def _commented(notes: list[str]) -> list[str]:
    return [note if note.startswith("#") else f"# {note}".rstrip() for note in notes]
