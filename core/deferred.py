"""Functions and rows that are imported on first use, which keeps start-up quick.

Each is given by a loader: a function whose body is a plain import, which mypy and import-linter follow.
"""

from collections.abc import Callable, Iterator, MutableMapping
from typing import Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
ValueT = TypeVar("ValueT")


class Deferred(Generic[Arguments, ValueT]):
    """Decorates a loader, and stands for the function that it returns."""

    def __init__(self, load: Callable[[], Callable[Arguments, ValueT]]) -> None:
        self.load = load

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> ValueT:
        return self.load()(*arguments, **keywords)


def loaded(function: Callable[Arguments, ValueT]) -> Callable[Arguments, ValueT]:
    return function.load() if isinstance(function, Deferred) else function


class DeferredTable(MutableMapping[str, ValueT]):
    """Looking at its names loads no row."""

    def __init__(self, **loaders: Callable[[], ValueT]) -> None:
        self._loaders = loaders

    def __getitem__(self, name: str) -> ValueT:
        return self._loaders[name]()

    def __setitem__(self, name: str, row: ValueT) -> None:
        self._loaders[name] = lambda: row

    def __delitem__(self, name: str) -> None:
        del self._loaders[name]

    def __contains__(self, name: object) -> bool:
        return name in self._loaders

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaders)

    def __len__(self) -> int:
        return len(self._loaders)
