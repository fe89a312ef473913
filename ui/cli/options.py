"""The options that several commands share."""

from typing import Annotated

from typer import Option

Heuristic = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A*'s heuristic, or FILE.py:FUNCTION. Rescue: prices (the default), nearest or zero. "
        "Convoy: auto (the default), linear-conflict, manhattan, misplaced or zero. "
        "Route: terrain (the default) or zero.",
    ),
]
Horizon = Annotated[
    int | None,
    Option(metavar="N", help="The most turns, moves or steps. Overrides the scenario's. Not for parking."),
]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="For each solver run; 0 means none.")]
Seed = Annotated[int, Option(metavar="N", help="Seeds the solvers' random choices.")]
Tries = Annotated[
    int | None,
    Option(metavar="N", help="Min-conflicts: the most repairs after one start. By default 100 + 2 x size."),
]
Restarts = Annotated[
    int | None, Option(metavar="N", help="Min-conflicts: how often it may start again. By default 50.")
]
Start = Annotated[
    str | None,
    Option(metavar="NAME", help="Min-conflicts: random (the default up to size 100,000) or greedy."),
]
ChargePickupTurn = Annotated[
    bool, Option("--charge-pickup-turn", help="Rescue: count distress on the turn of the pickup too.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, in place of text.")]
