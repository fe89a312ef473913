"""The options of `generate rescue`, and its maps as files."""

from dataclasses import replace

from ...adapters.scenarios.yaml_text import yaml_text
from ...core.errors import ScenarioError
from ..generating import Effort, Generator, Order
from .generator import FAMILIES, generate
from .generator.constraining import with_constraints
from .generator.declaring import with_rules
from .rules import EMPTY, MAX_SIDE, RescueProblem
from .writing import declared_keys

_MIXED = "mixed"  # each family in turn
_MOST_MAPS = 60  # tried for one scenario with constraints
_NEXT_MAP = 10**30  # past every seed that an order has


def _make(order: Order) -> RescueProblem:
    if not (names := order.options["constraints"]):
        return _map_with_rules(order)
    if not order.solvable:
        raise ScenarioError("no constraint binds on an unsolvable map; ask for one or the other")
    for seed in range(order.seed, _MOST_MAPS * _NEXT_MAP, _NEXT_MAP):
        free = _map_with_rules(replace(order, seed=seed))
        if problem := with_constraints(free, names, seed, order.best_score):
            return problem
    raise ScenarioError(
        f"on none of {_MOST_MAPS} maps were those constraints shown to bind and leave a plan; "
        "ask for fewer of them, or change the size, the trucks or the people"
    )


def _map_with_rules(order: Order) -> RescueProblem:
    options = order.options
    family = options["family"]
    if family not in (*FAMILIES, _MIXED):
        raise ScenarioError(f"unknown family {family!r}; the families are: {', '.join(FAMILIES)}, {_MIXED}")
    height, width = order.sides(MAX_SIDE)
    problem = generate(
        FAMILIES[(order.number - 1) % len(FAMILIES)] if family == _MIXED else family,
        seed=order.seed,
        height=height,
        width=width,
        trucks=options["trucks"],
        people=options["people"],
        fire=options["fire"],
        solvable=order.solvable,
    )
    rules = options["rules"]
    return with_rules(problem, rules, order.seed, solvable=order.solvable) if rules else problem


def _as_yaml(problem: RescueProblem) -> str:
    return yaml_text({"kind": "rescue", **declared_keys(problem)})


def _as_framed_map(problem: RescueProblem) -> str:
    if keys := [key for key in declared_keys(problem) if key != "map"]:
        raise ScenarioError(f"a .txt file holds a map alone, and so cannot declare '{keys[0]}'; use YAML")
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
        "rules": None,
        "constraints": None,
    },
    make=_make,
    writers={"yaml": _as_yaml, "txt": _as_framed_map},
    effort=Effort(
        heuristic="nearest",
        presets={
            "easy": {"size": 5, "people": 2},
            "medium": {"size": 6, "people": 3},
            "hard": {"size": 8, "people": 4},
        },
        dial="people",
        dial_values=range(1, 11),
        levers="the size, the trucks or the people",
    ),
)
