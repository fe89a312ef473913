"""Takes long runs of numbers out of YAML, where an event for each would make a large terrain slow to read."""

import re

TAG = "!run-of-numbers"
_ITEM = r"(?:-?\.?[0-9][0-9.eE+-]*+|null|\.?(?:nan|NaN))"
_IN_BRACKETS = re.compile(rf"\[([ \r\n]*+{_ITEM}(?: *+,[ \r\n]*+{_ITEM}){{7,}}+)(?=[ \r\n,]*+\])")
_AFTER_DASHES = re.compile(rf"^( *+)- {_ITEM}\r?\n(?:\1- {_ITEM}\r?\n){{7,}}+", re.MULTILINE)


def lift_runs(text: str) -> tuple[str, dict[str, list[str]]]:
    """The text with one tagged item for each run and every line where it was, and the runs by that item."""
    runs: dict[str, list[str]] = {}

    def stand_in(run: str, items: list[str]) -> str:
        runs[key := str(len(runs))] = items
        return f"{TAG} {key}" + "\n" * run.count("\n")

    if TAG not in text:
        text = _IN_BRACKETS.sub(lambda run: f"[{stand_in(run[1], run[1].replace(',', ' ').split())} ", text)
        text = _AFTER_DASHES.sub(lambda run: f"{run[1]}- {stand_in(run[0], run[0].split()[1::2])}", text)
    return text, runs
