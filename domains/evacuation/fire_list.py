"""The fires that the key `fire` lists, one for each wind, and their names."""

import math
import reprlib
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple

from ...adapters.terrain.files import blaming
from ...core.errors import FieldError, ScenarioError
from .fire_keys import FireKeys
from .keys import as_file

MAX_FIRES = 32
_TOO_MANY = f"there are more than the limit of {MAX_FIRES} fires, counting one for each wind"

Wind = dict[str, Any]


class ListedFire(NamedTuple):
    name: str  # no other has it
    keys: FireKeys  # with at most one wind
    position: tuple[int, ...]  # in the list, if there is one


def listed_fires(value: object) -> list[ListedFire]:
    if value is None:
        return []
    if value == []:
        raise FieldError("'fire' lists no fire; for none, leave the key out", ("fire",))
    fires: list[ListedFire] = []
    for number, item in enumerate(value if isinstance(value, list) else [value]):
        position = (number,) if isinstance(value, list) else ()
        keys = FireKeys.read(as_file(item), "fire", *position)
        with blaming("fire", *position):
            if keys.name and any(keys.name == other.keys.name for other in fires):
                raise ScenarioError(f"another fire is named {reprlib.repr(keys.name)} too")
            winds = list(_winds(keys.wind))
            if len(fires) + len(winds) > MAX_FIRES:
                raise ScenarioError(_TOO_MANY)
        fires += (
            ListedFire(_name(keys, wind, winds), keys.model_copy(update={"wind": wind or None}), position)
            for at, wind in enumerate(winds)
            if wind not in winds[:at]  # a sweep may make them alike
        )
    names = [fire.name for fire in fires]
    while max((uses := Counter(names)).values()) > 1:
        names = [f"{name} ({number})" if uses[name] > 1 else name for number, name in enumerate(names)]
    return [fire._replace(name=name) for fire, name in zip(fires, names, strict=True)]


def _winds(value: Any) -> Iterator[Wind]:
    winds = value if isinstance(value, list) else [{} if value is None else value]
    if not winds or not all(isinstance(wind, dict) for wind in winds):
        raise ScenarioError(
            f"write 'wind' as {{from: 270}} or {{from: [270, 300]}}, not {reprlib.repr(value)}"
        )
    count = 0
    for wind in winds:
        choices = [one if isinstance(one, list) else [one] for one in wind.values()]
        if "minute" in wind and (len(winds) > 1 or isinstance(wind["minute"], list)):
            raise ScenarioError(
                "each wind listed here is a fire of its own, so it takes no 'minute'; "
                "a wind that changes over time goes in the wildfire scenario"
            )
        if not all(choices):
            raise ScenarioError("'wind' holds an empty list")
        if (count := count + math.prod(map(len, choices))) > MAX_FIRES:
            raise ScenarioError(_TOO_MANY)
        yield from (dict(zip(wind, values, strict=True)) for values in product(*choices))


def _name(keys: FireKeys, wind: Wind, winds: list[Wind]) -> str:
    """Its own or its file's, and what tells its wind from the others."""
    telling = [
        f"{'at' if key == 'speed' else key} {value}"
        for key, value in wind.items()
        if any(other.get(key) != value for other in winds) or (len(winds) == 1 and not keys.name)
    ]
    name = keys.name or PurePath(keys.file).stem
    return f"{name}, wind {' '.join(telling)}" if telling else name
