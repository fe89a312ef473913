"""One HTML file that plays a plan, with nothing to fetch. The editor uses the same script and style."""

import html
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from string import Template

from ..films.film import Film
from ..text import printable

FOLDER = Path(__file__).parent


def player_page(title: str, film: Film, facts: Iterable[tuple[str, str]]) -> str:
    def text(words: str) -> str:
        return html.escape(printable(words))

    page, style, stage, player = (
        (FOLDER / name).read_text(encoding="utf-8")
        for name in ("page.html", "player.css", "stage.js", "player.js")
    )
    return Template(page).substitute(
        title=text(title),
        facts="".join(f"<dt>{text(label)}</dt><dd>{text(value)}</dd>" for label, value in facts),
        film=json.dumps(asdict(film), separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=stage + player,
    )
