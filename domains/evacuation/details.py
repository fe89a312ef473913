"""What the people's table says of a group beyond the plan's needs, such as a phone number or a note."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Self


@dataclass(frozen=True)
class Details:
    """Personal, so only the drivers' sheets and CSV may read it. No repr or comparison does."""

    cells: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # text by heading

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str | None]]) -> Self:
        """A heading that is taken gets a number. Blank cells are kept, for the order of the headings."""
        cells: dict[str, str] = {}
        for heading, text in pairs:
            heading = " ".join(heading.split())
            names = (heading if number == 1 else f"{heading} ({number})" for number in count(1))
            cells[next(name for name in names if name not in cells)] = "\n".join((text or "").splitlines())
        return cls(cells)

    @property
    def filled(self) -> dict[str, str]:
        return {heading: text for heading, text in self.cells.items() if text}
