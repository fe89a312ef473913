"""How variables' names speak of places, moves and people."""

from collections.abc import Callable
from typing import NamedTuple


class Names(NamedTuple):
    place: Callable[[int], str] = "at{}".format
    move: Callable[[int, int], str] = "at{}_to{}".format  # from one place to another
    of_person: Callable[[str, int], str] = "{}_p{}".format  # from what the variable says, and of whom


NUMBERED = Names()
