"""The options of `generate rescue`, and its maps as files."""

from ...core.errors import ScenarioError
from ..generating import Generator, Order
from .generator import FAMILIES, generate
from .rules import EMPTY, MAX_SIDE, RescueProblem

_MIXED = "mixed"  # each family in turn


def _make(order: Order) -> RescueProblem:
    options = order.options
    family = options["family"]
    if family not in (*FAMILIES, _MIXED):
        raise ScenarioError(f"unknown family {family!r}; the families are: {', '.join(FAMILIES)}, {_MIXED}")
    height, width = order.sides(MAX_SIDE)
    return generate(
        FAMILIES[(order.number - 1) % len(FAMILIES)] if family == _MIXED else family,
        seed=order.seed,
        height=height,
        width=width,
        trucks=options["trucks"],
        people=options["people"],
        fire=options["fire"],
        solvable=order.solvable,
    )


def _as_yaml(problem: RescueProblem) -> str:
    return "kind: rescue\nmap: |\n" + "".join(f"  {row}\n" for row in problem.rows)


def _as_framed_map(problem: RescueProblem) -> str:
    border = f"+{'-' * problem.width}+\n"
    return border + "".join(f"|{row.replace(EMPTY, ' ')}|\n" for row in problem.rows) + border


GENERATOR = Generator(
    defaults={
        "family": "open",
        "size": 6,
        "rows": None,
        "cols": None,
        "trucks": 2,
        "people": 3,
        "fire": None,
    },
    make=_make,
    writers={"yaml": _as_yaml, "txt": _as_framed_map},
)
