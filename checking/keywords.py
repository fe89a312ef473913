"""The keyword options of `solve`, which `check`, `certify`, `sweep` and `compare` share."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Annotated, ParamSpec, TypedDict, TypeVar, get_args

from .settings import ConstraintLike, HeuristicLike, Settings

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class RunOptions(TypedDict, total=False):
    """Each fills the field of `Settings` of its name, which has the default."""

    method: Annotated[str | Iterable[str] | None, "by default a solver takes its first that can finish"]
    horizon: Annotated[int | None, "the most turns, moves or steps, in place of the scenario's"]
    time_limit: Annotated[float | None, "in seconds; 0 or None means none"]
    seed: Annotated[int, "for the solvers' random choices"]
    first_horizon: Annotated[int | None, "whole-model's first horizon"]
    horizon_growth: Annotated[float | None, "whole-model's factor from one horizon to the next"]
    tries: Annotated[int | None, "min-conflicts' most repairs after one start"]
    restarts: Annotated[int | None, "how often min-conflicts may start again"]
    start: Annotated[str | None, 'min-conflicts\' start, "random" or "greedy"']


class SolveOptions(RunOptions, total=False):
    heuristic: Annotated[HeuristicLike | None, 'a name, a function, "FILE.py:FUNCTION" or "cmd:COMMAND"']
    constraints: Annotated[
        Sequence[ConstraintLike], 'for a rescue; each a Constraint, a class, a factory or "FILE.py:NAME"'
    ]


def with_options_listed(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Puts the keys of `**options: Unpack[...]` in the signature and the docstring, and refuses others."""
    signature = inspect.signature(function)
    *own, options = signature.parameters.values()
    keys = {name: get_args(key) for name, key in get_args(options.annotation)[0].__annotations__.items()}
    listed = [
        options.replace(
            name=name, kind=options.KEYWORD_ONLY, default=getattr(Settings, name), annotation=kind
        )
        for name, (kind, _) in keys.items()
    ]
    signature = signature.replace(parameters=[*own, *listed])

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        if unknown := [name for name in keywords if name not in signature.parameters]:
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {unknown[0]!r}")
        return function(*arguments, **keywords)

    meanings = [f"    {name}: {meaning}" for name, (_, meaning) in keys.items()]
    checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *meanings])
    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked
