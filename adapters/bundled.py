"""The scenarios that ship with the package, in a folder for each kind."""

from dataclasses import dataclass
from pathlib import Path

SCENARIO_SUFFIXES = (".yaml", ".yml", ".txt")
_INSTANCES = Path(__file__).parent.parent / "instances"


@dataclass(frozen=True)
class Example:
    file: Path

    @property
    def kind(self) -> str:
        return self.file.parent.name

    @property
    def text(self) -> str:
        return self.file.read_text(encoding="utf-8")

    @property
    def summary(self) -> str:
        """The first line, which is a comment or a map's title."""
        return self.text.partition("\n")[0].lstrip("# ")


def examples() -> dict[str, Example]:
    """Every bundled scenario, by name."""
    files = sorted(_INSTANCES.glob("*/*"))
    return {file.stem: Example(file) for file in files if file.suffix in SCENARIO_SUFFIXES}
