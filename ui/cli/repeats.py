"""Refuses a repeated option whose earlier value the parser would drop."""

from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperOption

from ...core.errors import ScenarioError


class CommandWithoutDroppedValues(TyperCommand):
    """An option that honours repeats says so by taking a list."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        collecting = copy(self)
        collecting.params = [copy(parameter) for parameter in self.params]
        single = [
            option
            for option in collecting.params
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
        ]
        for option in single:
            option.multiple = True
        given, _, _ = collecting.make_parser(ctx).parse_args(list(args))
        for option in single:
            first, *others = dict.fromkeys(given.get(option.name or "") or [None])
            if others:
                raise ScenarioError(
                    f"{option.opts[0]} takes one value, but was given {first!r} and {others[0]!r}"
                )
        return super().parse_args(ctx, args)
