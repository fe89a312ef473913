"""One HTML file that steps through a recorded search, with nothing to fetch."""

import html
import json
import math
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

from ....core.searches import SearchRecord, SearchRun
from .. import player
from ..kinds import scenes_of
from ..solution import headline
from ..text import counted, printable
from .glossary import about
from .lesson import Lesson

FOLDER = Path(__file__).parent / "static"
STYLES = (*player.STYLES, FOLDER / "search.css")
SCRIPTS = (
    *player.SCRIPTS,
    *(FOLDER / name for name in ("run.js", "tree.js", "scene.js", "panel.js", "lesson.js", "viewer.js")),
)


def search_page(record: SearchRecord) -> str:
    return Template((FOLDER / "page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(printable(record.scenario.name)),
        search=json.dumps(search_data(record), separators=(",", ":")).replace("<", "\\u003c"),
        style=player.joined(STYLES),
        script=player.joined(SCRIPTS),
    )


def framed_page(record: SearchRecord) -> str:
    """For a notebook, whose own styles and keys it must leave alone."""
    page, size = html.escape(search_page(record)), "width: 100%; height: 46rem; border: 0"
    return f'<iframe title="The search" sandbox="allow-scripts" style="{size}" srcdoc="{page}"></iframe>'


def search_data(record: SearchRecord) -> dict[str, Any]:
    """What SearchViewer (static/viewer.js) loads. Runs share the states, and hold only those shown."""
    scenes = scenes_of(record.scenario)
    states: dict[Any, int] = {}
    runs = [
        _run_data(run, states, scenes.is_a_map) | {"about": about(record.scenario, run)}
        for run in record.runs
    ]
    lesson = Lesson(record)
    film, poses = scenes.film(list(states))
    return {
        "film": asdict(film),
        "is_a_map": scenes.is_a_map,
        "poses": poses,
        "words": list(map(scenes.words, states)),
        "note": record.note,
        "runs": runs,
        "has_losses": lesson.has_losses,
        "lesson": lesson.to_dict(),
    }


def _run_data(run: SearchRun, states: dict[Any, int], shows_all: bool) -> dict[str, Any]:
    log = run.log
    choices = [*log.expansions, *filter(None, [log.goal])]
    listed = {0}.union(*(choice.head for choice in choices))
    nodes = []
    for number, (state, parent, worth, replaces) in enumerate(log.nodes):
        node: list[Any] = [parent, replaces]
        if shows_all or number in listed:
            node.append(states.setdefault(state, len(states)))
            # JSON has no infinity.
            node += ("∞" if part == math.inf else round(part, 4) for part in worth if part is not None)
        nodes.append(node)
    return {
        "heuristic": printable(run.heuristic),
        "outcome": f"{counted(run.result.expanded or 0, 'node')} expanded: {headline(run.result)}",
        "note": run.note and printable(run.note),
        "reaches_goal": log.goal is not None,
        "nodes": nodes,
        "choices": choices,
    }
