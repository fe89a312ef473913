"""One HTML file that plays a plan, with nothing to fetch. The editor uses the same scripts and styles."""

import html
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

from ..films.film import Film
from ..text import printable

FOLDER = Path(__file__).parent
SCRIPTS = tuple(
    FOLDER / f"{name}.js"
    for name in (
        "dom",
        "zoom",
        "scale_bar",
        "shapes",
        "grid",
        "zones",
        "paths",
        "stage",
        "legend",
        "notes",
        "player",
    )
)
STYLES = tuple(FOLDER / f"{name}.css" for name in ("player", "stage", "notes"))


def joined(files: Iterable[Path]) -> str:
    return "".join(file.read_text(encoding="utf-8") for file in files)


def as_text(words: str) -> str:
    return html.escape(printable(words))


def player_page(
    title: str,
    film: Film | Mapping[str, Any],
    facts: Iterable[tuple[str, str]],
    *,
    stage: str = "Stage",
    scripts: Iterable[Path] = (),
    styles: Iterable[Path] = (),
    panels: str = "",
) -> str:
    """A page with a stage of its own names the class, and brings its scripts, styles and side panels.

    The class is made from its container, and has `draw(film)` and `show(frame, glideSeconds)`. Its film needs
    only `frame_name` and `captions`. `panels` is markup, so users' words go through `as_text`.
    """
    data = film if isinstance(film, Mapping) else asdict(film)
    if data.get("no_plan"):  # which gives the reason, beside the map
        facts = [fact for fact in facts if fact[0] != "Reason"]
    return Template(joined([FOLDER / "page.html"])).substitute(
        title=as_text(title),
        facts="".join(f"<dt>{as_text(label)}</dt><dd>{as_text(value)}</dd>" for label, value in facts),
        film=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        panels=panels,
        stage=stage,
        style=joined((*STYLES, *styles)),
        script=joined((*SCRIPTS, *scripts)),
    )
