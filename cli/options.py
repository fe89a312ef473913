"""The options that several commands share."""

from typing import Annotated

from typer import Option

Heuristic = Annotated[
    str | None,
    Option(metavar="NAME", help="A*'s heuristic: prices (the default), nearest, zero, or FILE.py:FUNCTION."),
]
Horizon = Annotated[
    int | None, Option(metavar="N", help="The most turns that a plan may take. Overrides the scenario's.")
]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="For each solver run; 0 means none.")]
Seed = Annotated[int, Option(metavar="N", help="Seeds the solvers' random choices.")]
ChargePickupTurn = Annotated[
    bool, Option("--charge-pickup-turn", help="Rescue: count distress on the turn of the pickup too.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, in place of text.")]
