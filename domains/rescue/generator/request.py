"""What a map is asked to be, and whether it can be."""

from dataclasses import dataclass

from ....core.errors import ScenarioError
from ...generating import require_range
from ..rules import MAX_PEOPLE, MAX_SIDE, MAX_TRUCKS

MAX_FIRE = 0.5


@dataclass(frozen=True)
class Request:
    family: str
    height: int
    width: int
    trucks: int
    people: int
    fire: float | None
    gate_width: int
    people_inside: int

    def check(self, solvable: bool) -> None:
        for name, value, least, most in (
            ("rows", self.height, 1, MAX_SIDE),
            ("columns", self.width, 1, MAX_SIDE),
            ("trucks", self.trucks, 0, MAX_TRUCKS),
            ("people", self.people, 0, MAX_PEOPLE),
            ("fire", self.fire or 0, 0, MAX_FIRE),
            ("gate_width", self.gate_width, 1, self.height),
            ("people_inside", self.people_inside, 0, self.people),
        ):
            require_range(name, value, least, most)
        if self.gate_width != 1 and self.family not in ("gate", "depot"):
            raise ScenarioError("gate_width is for the families gate and depot only")
        if self.people_inside and self.family != "depot":
            raise ScenarioError("people_inside is for the family depot only")
        if self.trucks + self.people > self.height * self.width:
            raise ScenarioError(
                f"{self.trucks} truck(s) and {self.people} people do not fit on {self.height} x {self.width}"
            )
        if solvable and self.people and not self.trucks:
            raise ScenarioError("a solvable map with people needs a truck")
        if not solvable and not self.people and (not self.trucks or self.width == 1):
            raise ScenarioError("an unsolvable map needs a person, or a truck that can stand off column 0")

    def burning_cells(self, default_share: float) -> int:
        return round((default_share if self.fire is None else self.fire) * self.height * self.width)
