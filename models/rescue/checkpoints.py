"""Lets the building of a large model be stopped."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

ItemT = TypeVar("ItemT")
Checkpoint = Callable[[], None]  # it may raise


def checked(items: Iterable[ItemT], checkpoint: Checkpoint) -> Iterator[ItemT]:
    for count, item in enumerate(items):
        if count % 1024 == 0:
            checkpoint()
        yield item
