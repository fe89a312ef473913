"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ...checking.keywords import RunOptions
from ...checking.settings import Settings

File = Annotated[
    str, Argument(metavar="FILE", help="A scenario file, a bundled name, or - for standard input.")
]
Paths = Annotated[
    list[str],
    Argument(metavar="PATH", help="Scenario files, folders, bundled names, or - for standard input."),
]
ChargePickupTurn = Annotated[
    bool, Option("--charge-pickup-turn", help="Rescue: count distress on the turn of the pickup too.")
]
Origin = Annotated[
    int | None, Option(metavar="0|1", help="Where coordinates count from. By default the starts decide.")
]
RequireOptimal = Annotated[
    bool, Option("--require-optimal", help="Exit with 1 unless every plan has the least cost.")
]
OutInstead = Annotated[Path | None, Option(metavar="FILE", help="Write it here instead of printing it.")]
Exports = Annotated[
    list[Path] | None,
    Option(
        "--export",
        metavar="FILE",
        help="Also write a route as .geojson or .gpx. An evacuation may be those, .gpkg, the drivers' .csv, "
        "or their sheets to print, as .html. May be repeated.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, in place of text.")]

# By the field of Settings that each one fills: its type, its metavar and its help.
_SETTINGS: dict[str, tuple[Any, str, str]] = {
    "method": (
        list[str] | None,
        "NAME",
        "Rescue and evacuation: a-star, branch-and-price, whole-model or staged. Convoy: a-star, ida-star "
        "or whole-model. It implies its solver, which otherwise takes its first method that can finish. "
        "In check, horizon and compare it may be repeated, or be all.",
    ),
    "heuristic": (
        str | None,
        "NAME",
        "A*'s heuristic, or your own as FILE.py:FUNCTION or cmd:COMMAND. "
        "Rescue: tours (the default), nearest or zero; prices selects "
        "branch-and-price. Convoy: auto (the default), linear-conflict, manhattan, misplaced or zero. "
        "Route: terrain (the default) or zero.",
    ),
    "constraints": (
        list[str] | None,
        "FILE.py:NAME",
        "Rescue: add a constraint of your own: an object, a class or a factory. May be repeated.",
    ),
    "horizon": (
        int | None,
        "N",
        "The most turns, moves or steps. Overrides the scenario's. Not for parking.",
    ),
    "time_limit": (float, "SECONDS", "For each solver run; 0 means none."),
    "seed": (int, "N", "Seeds the random choices; up to 2,147,483,647."),
    "first_horizon": (int | None, "N", "Whole-model: the first horizon to try. The answer stays the same."),
    "horizon_growth": (float | None, "X", "Whole-model: the factor from one horizon to the next, above 1."),
    "tries": (int | None, "N", "Min-conflicts: the most repairs after one start. By default 100 + 2 x size."),
    "restarts": (int | None, "N", "Min-conflicts: how often it may start again. By default 50."),
    "start": (
        str | None,
        "NAME",
        "Min-conflicts: random (the default up to size 100,000), or greedy, which gives each row in turn a "
        "column with the fewest conflicts. It replaces a scenario's board.",
    ),
}
ALL_SETTINGS = tuple(_SETTINGS)
RUN_SETTINGS = tuple(RunOptions.__annotations__)

Command = Callable[..., None]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Gives a command these options in place of its parameter `settings`, which then holds them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            command(settings=Settings(**{name: given.pop(name) for name in names}), **given)

        parameters: list[inspect.Parameter] = []
        for parameter in inspect.signature(command).parameters.values():
            parameters += map(_option, names) if parameter.name == "settings" else [parameter]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _option(name: str) -> inspect.Parameter:
    kind, metavar, help_text = _SETTINGS[name]
    default = getattr(Settings, name)
    flag = "--constraint" if name == "constraints" else "--" + name.replace("_", "-")
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if default == () else default,
        annotation=Annotated[kind, Option(flag, metavar=metavar, help=help_text)],
    )
