"""Seeded towns for `generate evacuation`: streets on a grid, a fire from the west, shelters in the east."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...adapters.scenarios.yaml_text import yaml_text
from ...core.errors import ScenarioError
from ...core.scenario import MAX_HORIZON
from ..dice import Dice
from ..generating import MIXED, Generator, Order, names_in, require_range
from .rules import (
    MAX_COUNT,
    MAX_GROUPS,
    MAX_TRUCKS,
    MILLISECONDS,
    EvacuationProblem,
    Group,
    Road,
    Shelter,
    Truck,
)
from .writing import spelled_out

MAX_SIDE = 100
RULES = ("wheelchairs", "boarding", "ready", "capacity")
_SHORTEST_BLOCK, _LONGEST_BLOCK = 30, 120  # seconds
_LARGEST_GROUP = 4
_TURN = EvacuationProblem.turn_seconds

_Junction = tuple[int, int]


def _make(order: Order) -> EvacuationProblem:
    rows, columns = order.sides(MAX_SIDE)
    trucks, groups, seats, shelters = (
        order.options[one] for one in ("trucks", "people", "seats", "shelters")
    )
    if rows * columns < 2:
        raise ScenarioError("a town needs at least two junctions")
    require_range("trucks", trucks, 1, MAX_TRUCKS)
    require_range("people", groups, 1, MAX_GROUPS)
    require_range("seats", seats, 1, MAX_COUNT)
    require_range("shelters", shelters, 1, rows)
    require_range("fire", order.options["fire"], 0, 1)

    dice = Dice(f"evacuation {order.seed}")
    junctions = [(row, column) for row in range(rows) for column in range(columns)]
    sizes = [1 + dice.below(min(seats, _LARGEST_GROUP)) for _ in range(groups)]
    # The fire takes about as long as the trucks need, so that the order of the pickups matters.
    seconds_of_work = _LONGEST_BLOCK * (2 * groups + sum(sizes) * (rows + columns) // seats) // trucks
    burning = min(columns - 1, round(order.options["fire"] * columns))
    pace = max(_LONGEST_BLOCK, min(seconds_of_work, MAX_HORIZON * _TURN // 2) // (burning + 1))
    burns = {
        (row, column): (column + 1) * pace + dice.below(pace)
        for row, column in product(range(rows), range(burning))
    }
    homes = [dice.pick(junctions) for _ in sizes]
    depots = [dice.pick(junctions) for _ in range(1 + trucks // 3)]
    town = EvacuationProblem(
        roads=tuple(_streets(rows, columns, burns, dice)),
        groups=tuple(
            Group(_name(home), size, dice.pick((1, 1, 1, 3)), burns[home] // _TURN if home in burns else None)
            for home, size in zip(homes, sizes, strict=True)
        ),
        trucks=tuple(Truck(_name(dice.pick(depots)), seats) for _ in range(trucks)),
        shelters=tuple(Shelter(_name((row, columns - 1))) for row in dice.shuffled(range(rows))[:shelters]),
    )
    if order.options["rules"]:
        town = _with_a_real_fleet(town, order.options["rules"], Dice(f"fleet {order.seed}"), seconds_of_work)
    return town if order.solvable else _with_a_group_trapped(town)


def _streets(rows: int, columns: int, burns: dict[_Junction, int], dice: Dice) -> Iterator[Road]:
    """Every street to the east is there, and trucks outrun the fire on it. So each can reach a shelter."""

    def street(*ends: _Junction, one_way: bool = False) -> Road:
        seconds = _SHORTEST_BLOCK + dice.below(_LONGEST_BLOCK - _SHORTEST_BLOCK + 1)
        closes = min((burns[end] * MILLISECONDS for end in ends if end in burns), default=None)
        return Road(_name(ends[0]), _name(ends[1]), seconds * MILLISECONDS, closes, one_way)

    for row, column in product(range(rows), range(columns)):
        here, is_east_edge = (row, column), column == columns - 1
        if not is_east_edge:
            yield street(here, (row, column + 1))
        if row < rows - 1 and (is_east_edge or dice.below(3)):
            one_way = not is_east_edge and not dice.below(4)
            yield street(*dice.shuffled([here, (row + 1, column)]), one_way=one_way)


def _with_a_real_fleet(
    town: EvacuationProblem, names: str, dice: Dice, seconds_of_work: int
) -> EvacuationProblem:
    """Its dice are its own, so the streets, the fire and the homes are those of the seed without it."""
    rules = names_in(names, "rule", RULES)
    if MIXED in rules:
        rules |= {dice.pick(RULES), *(rule for rule in RULES if dice.below(2))}
    groups, trucks, shelters = list(town.groups), list(town.trucks), list(town.shelters)

    def some(items: Sequence[object]) -> list[int]:
        """The numbers of a third of them, rounded up."""
        return dice.shuffled(range(len(items)))[::3]

    if "wheelchairs" in rules:
        for number in some(trucks):
            trucks[number] = trucks[number]._replace(wheelchairs=1 + dice.below(2))
        most = max(truck.wheelchairs for truck in trucks)
        for number in some(groups):
            groups[number] = groups[number]._replace(
                wheelchairs=1 + dice.below(min(most, groups[number].size))
            )
    if "boarding" in rules:
        for number in some(groups):
            groups[number] = groups[number]._replace(boarding=2 + dice.below(5))
    if "ready" in rules:
        latest = min(seconds_of_work // _TURN, MAX_HORIZON) // 3
        for number in some(trucks):
            trucks[number] = trucks[number]._replace(ready=1 + dice.below(latest))
    if "capacity" in rules:
        share = sum(group.size for group in groups) // len(shelters)
        shelters = [
            one._replace(capacity=1 + 2 * share // 3 + dice.below(2 * share // 3)) for one in shelters
        ]
    return replace(town, groups=tuple(groups), trucks=tuple(trucks), shelters=tuple(shelters))


def _with_a_group_trapped(town: EvacuationProblem) -> EvacuationProblem:
    """It moves up a lane that closes before a truck could drive there and back."""
    *others, last = town.groups
    takes = _LONGEST_BLOCK * MILLISECONDS
    return replace(
        town,
        roads=(*town.roads, Road(last.at, "farm", takes, closes=2 * takes)),
        groups=(*others, last._replace(at="farm")),
        leave_behind=False,
    )


def _name(junction: _Junction) -> str:
    return f"r{junction[0]}c{junction[1]}"


def _as_yaml(town: EvacuationProblem) -> str:
    return yaml_text({"kind": "evacuation", **spelled_out(town)})


GENERATOR = Generator(
    defaults={
        "size": 4,
        "rows": None,
        "cols": None,
        "trucks": 2,
        "people": 6,
        "seats": 6,
        "shelters": 1,
        "fire": 0.75,
        "rules": None,
    },
    make=_make,
    writers={"yaml": _as_yaml},
)
