"""Cross-check thousands of seeded small towns. Exits 1 on a disagreement or a crash."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import evidence

import emberplan
from emberplan.domains.dice import Dice
from emberplan.domains.evacuation.dividing import divided
from emberplan.domains.evacuation.generating import RULES
from emberplan.domains.evacuation.rules import MILLISECONDS, EvacuationProblem, Shelter, Truck

FAMILIES = ("plain", "fleet", "early", "clock", "everybody")
LARGER = ("several", "one")  # trucks


def draw(number: int, has_fleet: bool = False) -> tuple[str, emberplan.Scenario, int | None]:
    """Town `number`: its family, itself, and how many turns short of its best plan a horizon should fall."""
    dice, family = Dice(f"town {number}"), FAMILIES[number % len(FAMILIES)]
    rows = 1 + dice.below(4)
    [scenario] = emberplan.generate(
        "evacuation",
        seed=number,
        solvable=dice.below(30) > 0,
        rows=rows,
        cols=2 + dice.below(3),
        trucks=dice.pick((1, 1, 2, 2, 3)),
        people=2 + dice.below(5),
        seats=2 + dice.below(6),
        shelters=1 + dice.below(min(rows, 2)),
        fire=dice.pick((0, 0.5, 1, 1, 1)),
        rules=dice.pick(("mixed", ",".join(RULES))) if has_fleet else None,
    )
    town = _varied(scenario.problem, family, dice)
    scenario = replace(
        scenario, name=f"{family}-{number}", problem=_roughened(town, dice) if has_fleet else town
    )
    return family, scenario, None if dice.below(4) else dice.below(4)


def _varied(town: EvacuationProblem, family: str, dice: Dice) -> EvacuationProblem:
    if family == "fleet":
        # The first still has room for any group.
        first, *others = sorted(town.trucks, key=lambda truck: -truck.wheelchairs)
        places, seats = list(town.places), (1, 2, 3, 5, None)
        unlike = (one._replace(at=dice.pick(places), seats=dice.pick(seats)) for one in others)
        return replace(town, trucks=(first, *unlike))
    if family == "early":
        roads = [
            road if dice.below(3) else road._replace(closes=(60 + dice.below(900)) * MILLISECONDS)
            for road in town.roads
        ]
        return replace(town, roads=tuple(roads))
    if family == "clock":
        stops = {"boarding": 1 + dice.below(3), "unloading": 1 + dice.below(3)}
        return replace(town, turn_seconds=dice.pick((30, 45, 100, 300)), **stops)
    return replace(town, leave_behind=False) if family == "everybody" else town


def _roughened(town: EvacuationProblem, dice: Dice) -> EvacuationProblem:
    """With what the generator never draws: a shelter anywhere, a small van, and a group to divide."""
    places = list(town.places)
    if dice.below(2):
        hall = Shelter(dice.pick(places), capacity=dice.pick((0, 1, 2, 3, 4, 6, None)))
        town = replace(town, shelters=tuple(dice.shuffled([*town.shelters, hall])))
    if len(town.trucks) < 3 and not dice.below(3):
        van = Truck(dice.pick(places), dice.below(3), wheelchairs=1 + dice.below(3), ready=dice.below(12))
        town = replace(town, trucks=(*town.trucks, van))
    home, *others = town.groups
    larger = [(home._replace(size=home.size + 5), *others)] if len(others) < 3 and dice.below(2) else []
    # Divided as its file would be read. With the large trucks stranded, that can make too many groups.
    choices = (divided(replace(town, groups=groups)) for groups in [*larger, town.groups, (home,)])
    return replace(next(one for one in choices if len(one.groups) <= 6), undivided=None)


def try_town(
    number: int, time_limit: float, methods: Iterable[str] = (), has_fleet: bool = False
) -> evidence.Trial:
    return evidence.try_scenario(*draw(number, has_fleet), time_limit, methods)


def try_larger_town(number: int, time_limit: float, methods: Iterable[str] = ()) -> evidence.Trial:
    """Large enough for one truck's tour, and for listing routes, to come into play."""
    dice = Dice(f"larger town {number}")
    trucks = 1 if number % 2 else 2 + dice.below(3)
    [town] = emberplan.generate(
        "evacuation",
        seed=number,
        size=dice.pick((5, 7)),
        trucks=trucks,
        people=8 + dice.below(6) if trucks == 1 else 14 + dice.below(8),
        seats=200 if trucks == 1 else dice.pick((6, 9)),
        shelters=1 + dice.below(2),
        fire=dice.pick((0, 0.3, 0.6, 1)),
    )
    short = None if dice.below(4) else dice.below(4)
    return evidence.try_scenario(LARGER[number % 2], town, short, time_limit, methods)


def main(arguments: list[str] | None = None) -> int:
    parser = evidence.parser_for(__doc__)
    parser.add_argument(
        "--fleets",
        action="store_true",
        help="mix wheelchairs, slow boarders, late trucks and shelters that fill",
    )
    parser.add_argument(
        "--larger", action="store_true", help="8 to 21 groups, by branch-and-price and staged"
    )
    options = parser.parse_args(arguments)
    if options.larger:
        options.methods = ["branch-and-price", "staged"]
        return evidence.run(try_larger_town, LARGER, options)
    return evidence.run(partial(try_town, has_fleet=options.fleets), FAMILIES, options)


if __name__ == "__main__":
    sys.exit(main())
