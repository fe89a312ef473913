"""Tells a slip in a place's name, which would part the roads in silence, from another place."""

import re
import unicodedata
from functools import cache

# These make another number: a minus sign, a decimal point, and a gap between digits.
_MARKS = re.compile(r"(?<![^\W_])(-)(?=\.?\d)|(?<![^\W\d_])(\.)(?=\d)|(?<=\d)([\W_]+?)(?=-?\d)|[\W_]")


def essence(name: str) -> str:
    """The name without its letter case, spacing and punctuation."""
    name = unicodedata.normalize("NFC", name).casefold()
    return name if name.isalnum() else _MARKS.sub(_kept, name)


def _kept(mark: re.Match[str]) -> str:
    return mark[1] or mark[2] or (_telling(mark[0]) or ("," if mark[3] else ""))


@cache
def _telling(marks: str) -> str:
    """Accents and symbols are no punctuation."""
    return "".join(one for one in marks if unicodedata.category(one)[0] in "MS" and one not in "`\xb4")
