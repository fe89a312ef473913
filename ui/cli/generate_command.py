"""emberplan generate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...core.errors import ScenarioError
from ...experiments.generation import generating
from ..views.text import counted
from .output import print_lines, print_message


def generate(
    kind: Annotated[str, Argument(metavar="KIND", help="rescue, evacuation, convoy, parking or route.")],
    count: Annotated[int, Option(metavar="N", help="How many, up to 99,999. Several need --out.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same files.")] = 0,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write files into this folder.")] = None,
    format: Annotated[str, Option(metavar="NAME", help="yaml, or txt for a framed rescue map.")] = "yaml",
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
    unsolvable: Annotated[bool, Option("--unsolvable", help="Make scenarios that have no plan.")] = False,
    difficulty: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Rescue and convoy: easy (10 to 99), medium (100 to 999) or hard (1,000 to 9,999), in nodes "
            "that A* expands with nearest or manhattan. It also chooses the sizes that you leave out.",
        ),
    ] = None,
    family: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Rescue: open (the default), maze, gate, depot, ties or mixed. "
            "Route: mountains (the default) or plains.",
        ),
    ] = None,
    size: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Rows and columns. Rescue: 6. Evacuation: 4. Convoy: 3. Route: 32. "
            "Parking: drawn from 4 to 40. A town may have up to 100, and a route 4,096.",
        ),
    ] = None,
    rows: Annotated[int | None, Option(metavar="N", help="Overrides --size. Not for parking.")] = None,
    cols: Annotated[int | None, Option(metavar="N", help="Overrides --size. Not for parking.")] = None,
    trucks: Annotated[int | None, Option(metavar="N", help="Rescue and evacuation: 2 by default.")] = None,
    people: Annotated[
        int | None, Option(metavar="N", help="Rescue: 3 by default. Evacuation: 6 groups.")
    ] = None,
    seats: Annotated[int | None, Option(metavar="N", help="Evacuation: of each truck, 6 by default.")] = None,
    shelters: Annotated[int | None, Option(metavar="N", help="Evacuation: 1 by default.")] = None,
    fire: Annotated[
        float | None,
        Option(
            metavar="SHARE", help="How much burns. Rescue: 0 to 0.5. Evacuation: 0 to 1, and 0.75 by default."
        ),
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="Rules to draw, between commas, or mixed, for some of them in each scenario. Rescue: walls, "
            "exits, spread, burns, priorities, deadlines, leave-behind, no-following. "
            "Evacuation: wheelchairs, boarding, ready, capacity.",
        ),
    ] = None,
    constraints: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="Rescue: constraints to draw, between commas: first, closed, at-most, seats; or mixed, "
            "for some of them on each map. Each makes the best plan worse, as A* must prove in 10,000 nodes.",
        ),
    ] = None,
    scramble: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Convoy: start this many random moves from the goal. By default 30, or up to 9 cells any "
            "solvable board.",
        ),
    ] = None,
    start: Annotated[
        str | None,
        Option(
            metavar="random", help="Parking, up to size 10,000: give each lot a starting board of its own."
        ),
    ] = None,
) -> None:
    """Make seeded scenarios, solvable unless asked otherwise.

    Without --out, one scenario goes to standard output.

    \b
    Examples:
      emberplan generate rescue --seed 7 --format txt > start.txt
      emberplan generate rescue --family gate --rows 8 --cols 12 --count 30 --out maps
      emberplan generate convoy --difficulty medium --count 30 --out boards
      emberplan generate rescue --rules walls,spread,leave-behind
      emberplan generate evacuation --size 10 --trucks 3 --people 20 > town.yaml
      emberplan generate parking --size 1000
      emberplan generate route --family mountains --size 128
    """
    if out is None and count != 1:
        raise ScenarioError("standard output takes one scenario; give --out DIR for another count")
    scenarios = generating.generate(
        kind,
        count=count,
        seed=seed,
        solvable=not unsolvable,
        difficulty=difficulty,
        out=out,
        format=format,
        force=force,
        family=family,
        size=size,
        rows=rows,
        cols=cols,
        trucks=trucks,
        people=people,
        seats=seats,
        shelters=shelters,
        fire=fire,
        rules=rules,
        constraints=constraints,
        scramble=scramble,
        start=start,
    )
    if out is None:
        print_lines(generating.writer_of(kind, format)(scenarios[0].problem).splitlines())
    else:
        print_message(f"wrote {counted(len(scenarios), 'scenario')} to {out}")
