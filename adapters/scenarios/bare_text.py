"""Tells a board from a rescue map, where a file holds one alone, with no keys."""

import re

_HEAD = 20_000  # characters, ample for any board
_RESCUE_ROW = re.compile(r"(?!# )(?=.*[TPF])[TPF.#\u2026|,;\s]+", re.IGNORECASE)
_BOARD_ROW = re.compile(
    r"""(?:[a-z ]+[:=])?(?:none|null|nil|blank|[-\d_.xb*?,;/|()\[\]{}'"\s\u00d7\u2500-\u257f])++""",
    re.IGNORECASE,
)
_LOOKALIKES = re.compile(r"(?mi)^((ncols|nrows|north:)\s+-?\d|type octile|Scenario: .*\s+Status: )")
_MOST_BOARD_DIGITS = 200  # a start and a goal of 6 x 6, with room for mistakes


def only_looks_like_one(text: str) -> bool:
    """A raster, or a report of ours, has rows that would pass for a board or a map."""
    return _LOOKALIKES.search(text[:_HEAD] + text[-_HEAD:]) is not None


def is_board(text: str) -> bool:
    """Rows of numbers, as truck sorting has and no rescue map does."""
    head = text[:_HEAD]
    return not _has_rescue_row(head) and 3 <= _digits_in_rows(head) <= _MOST_BOARD_DIGITS


def _has_rescue_row(text: str) -> bool:
    return any(_RESCUE_ROW.fullmatch(line.strip()) for line in text.splitlines())


def _digits_in_rows(text: str) -> int:
    bare = (re.split("#|//", line)[0] for line in text.splitlines())
    return sum(sum(map(str.isdecimal, line)) for line in bare if _BOARD_ROW.fullmatch(line))
