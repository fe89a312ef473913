"""What the four have in common: each can be written back as the keys that declared it."""

from typing import Any

from ....core.constraints import Constraint

_LONGEST_NAME = 80


class Declared(Constraint):
    def keys(self) -> dict[str, Any]:
        raise NotImplementedError

    def __str__(self) -> str:
        values = {key: str(value) for key, value in self.keys().items()}
        short = {key: "[...]" if len(text) > _LONGEST_NAME else text for key, text in values.items()}
        return "{" + ", ".join(f"{key}: {text}" for key, text in short.items()) + "}"
