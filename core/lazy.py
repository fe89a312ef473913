"""Names of things that are imported only when they are used, which keeps start-up quick."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Lazy:
    """Stands for a function or a value, named "module:attribute" within this package."""

    name: str

    def load(self) -> Any:
        return resolve_name(f"emberplan.{self.name}")

    def __call__(self, *arguments: Any) -> Any:
        return self.load()(*arguments)


def loaded(value: Any) -> Any:
    return value.load() if isinstance(value, Lazy) else value
