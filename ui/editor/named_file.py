"""The one file that the editor may read and write: the one named on its command line."""

import os
from itertools import takewhile
from pathlib import Path

from ...adapters.bundled import examples
from ...adapters.result_files import write_text
from ...adapters.sources import STDIN, label_of, read_source
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from . import drafts


class NamedFile:
    """A bundled name and standard input can be opened but not saved. A new file can be saved."""

    def __init__(self, path: str) -> None:
        self._label = label_of(path)
        self.is_savable = path != STDIN and (os.path.exists(path) or path not in examples())
        self._file = Path(path).resolve()
        self.scenario: Scenario | None = None
        self._text = ""
        if not self.is_savable or self._file.exists():
            try:
                source = read_source(path)
                self._text = source.text
                self.scenario = drafts.from_source(source) if source.text.strip() else None
            except ScenarioError as error:
                raise ScenarioError(f"{self._label}: {error}") from None
        elif not self._file.parent.is_dir():
            raise ScenarioError(f"{path}: there is no folder {Path(path).parent}")

    @property
    def name(self) -> str:
        return Path(self._label).name

    def save(self, scenario: Scenario) -> None:
        if self._file.exists() and read_source(str(self._file)).text != self._text:
            raise ScenarioError(
                f"another program has changed {self._label}; download your version, or restart the editor"
            )
        if self.scenario and self.scenario.kind != scenario.kind:
            raise ScenarioError(f"the file holds a {self.scenario.kind} scenario; download this one instead")
        text = drafts.text_of(scenario, self.name)
        # A title or the comments above the scenario are kept.
        rows = (
            drafts.draft_of(self.scenario).get("map", ())
            if self.scenario and "map:" not in self._text
            else ()
        )
        heading = takewhile(  # a bare map may begin with a wall
            lambda line: line.startswith("#") and "".join(line.split()).upper() not in rows,
            self._text.splitlines(),
        )
        if text.startswith("+") and "+-" in self._text and "kind:" not in self._text:
            heading = takewhile(lambda line: "+-" not in line, self._text.splitlines())
        text = "".join(f"{line}\n" for line in heading) + text
        write_text(self._file, text)
        self.scenario, self._text = scenario, text
