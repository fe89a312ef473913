"""The scenarios that ship with the package, in a folder for each kind."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

SCENARIO_SUFFIXES = (".yaml", ".yml", ".txt")
_INSTANCES = Path(__file__).parents[2] / "instances"
_FILE_NAME = re.compile(r"(?<=: )[\w./-]+\.\w+")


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
    def text_to_copy(self) -> str:
        """With the full path of each file that it names, so that it can be saved in any folder."""

        def in_full(name: re.Match[str]) -> str:
            file = (self.file.parent / name[0]).resolve()
            return json.dumps(str(file), ensure_ascii=False) if file.is_file() else name[0]

        return _FILE_NAME.sub(in_full, self.text)

    @property
    def summary(self) -> str:
        """The first line, which is a comment or a map's title."""
        return self.text.partition("\n")[0].lstrip("# ")


def examples() -> dict[str, Example]:
    """Every bundled scenario, by name."""
    files = sorted(_INSTANCES.glob("*/*"))
    return {file.stem: Example(file) for file in files if file.suffix in SCENARIO_SUFFIXES}
