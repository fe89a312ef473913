"""What a kind provides to have its scenarios generated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Order:
    """One scenario to make. Equal orders give equal scenarios."""

    seed: int  # of this scenario alone
    number: int  # its place in the batch, from 1
    solvable: bool
    options: Mapping[str, Any]  # every option that the generator declares


@dataclass(frozen=True, kw_only=True)
class Generator:
    defaults: Mapping[str, object]  # the options that it takes; None leaves the choice to `make`
    make: Callable[[Order], Any]  # gives the kind's problem, or raises ScenarioError
    writers: Mapping[str, Callable[[Any], str]]  # a problem as a file's text, by suffix; "yaml" is required
