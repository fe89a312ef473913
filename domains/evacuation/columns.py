"""Which column of a table, or field of a layer, gives which key, and which may safely be passed over."""

import re
import reprlib
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from ...adapters.tables.spreadsheets import NUMBER, quoted
from ...core.errors import ScenarioError
from ..schema import Section
from .clock import read_time
from .details import Details
from .keys import FileKeys


def _numbers_of(*things: str) -> tuple[str, ...]:
    return tuple(
        f"{start} {thing}" for thing in things for start in ("", "number of", "no. of", "# of", "num")
    )


_OTHER_HEADINGS = {
    "lon": ("longitude", "long", "lng"),
    "lat": ("latitude",),
    "x": ("easting",),
    "y": ("northing",),
    "count": ("demand", *_numbers_of("people", "persons", "residents")),
    "seats": ("capacity", "seating capacity", *_numbers_of("seats")),
    "closes": ("closing time", "closes at"),
    "usable": ("useable",),
    "deadline": ("evacuate by", "pick up by", "collect by", "latest pickup"),
    "wheelchairs": (
        "wheelchair",
        "wheelchair capacity",
        *_numbers_of(
            "wheelchairs", *(f"wheelchair {what}" for what in ("users", "places", "spaces", "positions"))
        ),
    ),
    "boarding": ("boarding time", "boarding turns", "loading time", "load time", "service time"),
    "ready": (
        "available from",
        "available at",
        "ready at",
        "ready from",
        "ready time",
        "start time",
        "shift start",
    ),
    "capacity": (
        *(f"{most} {what}" for most in ("max", "maximum") for what in ("capacity", "people", "occupancy")),
        *("shelter capacity", "evacuation capacity"),
        *_numbers_of("beds", "places", "spaces"),
    ),
}
# What the want of each would mean.
_UNSAFE_DEFAULTS = {
    "count": "each row would be one person",
    "seats": "the trucks would have no limit",
    "closes": "no road would ever close",
    "capacity": "the shelters would never fill",
}
PLACING = ("at", "lon", "lat", "x", "y")
_MISSED_ALOUD = ("name", "parts", *PLACING)  # their absence shows by itself
# Anywhere in a heading, as in "Pickup deadline".
_TELLING_WORDS = {word: word for word in ("deadline", "closes", "seats", "boarding", "ready", "capacity")}
_TELLING_WORDS |= dict.fromkeys(("wheelchair", "wheelchairs", "wheel", "chairs"), "wheelchairs")
_TELLING_WORDS |= {"loading": "boarding"}
# "3 adults" and "12 + driver", but not "12 Mill Lane".
_AMOUNT = re.compile(
    r"\d+[ -]*(\+|(adults?|child(ren)?|people|persons?|residents?|pax|passengers?|seats?|seater)\b)",
    re.IGNORECASE,
)
_SHUT = ("closed", "unavailable", "unusable", "not available", "not usable")
_IDENTIFIER = re.compile(r"(.*[\W_])?(f|g|o|object)?id", re.IGNORECASE)
_PHONE = re.compile(
    r"((home|work|day|night|contact|emergency|mobile|cell)[\W_]*)?"
    r"((tele)?phone|tel|mobile|cell|landline|contact)[\W_]*(no|num|number)?[\W_\d]*",
    re.IGNORECASE,
)
_NO_COLUMNS = ("part", "phone", "note", "details")  # keys that only a typed group has


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


class Vocabulary:
    """The headings that one file may use: the usual ones, as its `columns` and `ignore` amend them."""

    def __init__(self, section: type[Section], named: FileKeys) -> None:
        self.keys = [
            field.alias or name for name, field in section.model_fields.items() if name not in _NO_COLUMNS
        ]
        self._mapped, self._ignored = named.columns or {}, named.ignore or []
        self._has_details, self._details = "details" in section.model_fields, named.details or []
        self._usual = {
            _bare(heading): key for key in self.keys for heading in (key, *_OTHER_HEADINGS.get(key, ()))
        }
        taken = [*self._mapped.values(), *self._ignored, *self._details]
        for key, heading in self._mapped.items():
            if key not in self.keys:
                is_reversed = _bare(heading) in self._usual and _bare(key) not in self._usual
                hint = f"; write {{{self._usual[_bare(heading)]}: {key}}}" if is_reversed else ""
                raise ScenarioError(
                    f"'columns' has the unknown key {reprlib.repr(key)}; "
                    f"the keys are {', '.join(self.keys)}{hint}"
                )
            if taken.count(heading) > 1:
                raise ScenarioError(f"the column {reprlib.repr(heading)} is named twice beside 'file'")

    def keys_among(self, headings: Iterable[str]) -> set[str]:
        """Enough to tell a row of headings from a title."""
        bare = {_bare(heading) for heading in headings if heading}
        mapped = {key for key, heading in self._mapped.items() if _bare(heading) in bare}
        return mapped | {self._usual[heading] for heading in bare & self._usual.keys()}

    def columns(self, headings: Sequence[str], unread: Collection[str] = ()) -> "Columns":
        """`unread` holds the keys that something else gives, as a layer's points give places."""
        ignored = {at for heading in self._ignored for at in _find(heading, headings, "ignore")}
        told = {at for heading in self._details for at in _find(heading, headings, "details")} - ignored
        pairs = [
            (key, at) for key, heading in self._mapped.items() for at in _find(heading, headings, "columns")
        ]
        if needless := [key for key in self._mapped if key in unread]:
            raise ScenarioError(f"a layer's points give its places, so 'columns' takes no '{needless[0]}'")
        unknown = []
        for at in sorted(set(range(len(headings))) - ignored - told - {at for _, at in pairs}):
            key = self._usual.get(_bare(headings[at]))
            if key is None or key in self._mapped:
                unknown.append(at)
            elif key not in unread:
                pairs.append((key, at))
        found: dict[str, int] = {}
        for key, at in pairs:
            if found.setdefault(key, at) != at:
                raise ScenarioError(
                    f"the columns {headings[found[key]]!r} and {headings[at]!r} both give '{key}'; "
                    "keep one, or choose it with 'columns'"
                )
        missing = [key for key in self.keys if key not in (*found, *_MISSED_ALOUD)]
        for at in unknown:
            if key := self._nearly(headings[at], missing):
                raise ScenarioError(
                    f"unknown column {reprlib.repr(headings[at])}; "
                    f"{_remedy(key, headings[at], self._has_details)}"
                )
        kept = sorted({*unknown, *told}) if self._has_details else []
        return Columns(headings, found, unknown, ignored, missing, kept)

    def _nearly(self, heading: str, missing: list[str]) -> str | None:
        """A slip would silently lose a deadline, and so would "deadline (min)"."""
        usual = [spelling for spelling, key in self._usual.items() if key in missing]
        close = get_close_matches(_bare(heading), list(map(_bare, missing)), n=1, cutoff=0.85)
        close = close or get_close_matches(_bare(heading), usual, n=1, cutoff=0.93)
        words = re.findall(r"[^\W_]+", heading.lower())
        telling = [_TELLING_WORDS[word] for word in words if _TELLING_WORDS.get(word) in missing]
        key = self._usual.get((close or telling or words or [""])[0])
        return key if key in missing and _bare(heading) not in ("county", "country") else None


class Columns:
    """Reads rows, and meanwhile watches the cells that it passes over."""

    def __init__(
        self,
        headings: Sequence[str],
        found: dict[str, int],
        unknown: list[int],
        ignored: set[int],
        missing: list[str],
        kept: list[int],
    ) -> None:
        """Those that are `kept` go to the drivers."""
        self.headings, self.found, self.kept = headings, found, kept
        self._others, self._missing = sorted({*unknown, *ignored, *kept}), missing
        self._unsafely_missing = [key for key in missing if key in _UNSAFE_DEFAULTS]
        is_watched = self._unsafely_missing or "wheelchairs" in missing
        self._suspects = [at for at in unknown if is_watched and _may_be_an_amount(headings[at])]
        self._numeric: str | None = None  # the first unknown column that was seen to hold a number
        self._timed = unknown if "ready" in missing else []
        self._statuses = unknown if "usable" in missing else []
        self._filled: set[int] = set()

    def row(self, cells: Sequence[str]) -> dict[str, str]:
        """The known cells that hold something, by key."""
        return {key: cells[at] for key, at in self.found.items() if cells[at]}

    def details(self, cells: Sequence[str]) -> dict[str, Any]:
        """The cells that are kept, under their key."""
        return {"details": Details.of((self.headings[at], cells[at]) for at in self.kept).cells}

    def pass_over(self, cells: Sequence[str]) -> None:
        """Refuse a row whose other cells may hold what the table lacks."""
        if len(self._filled) < len(self._others):
            self._filled.update(at for at in self._others if cells[at])
        for at in self._suspects:
            if NUMBER.fullmatch(cells[at]) or _AMOUNT.match(cells[at]):
                self._numeric = self._numeric or self.headings[at]
                if self._unsafely_missing:
                    key = self._unsafely_missing[0]
                    raise ScenarioError(self.doubt_about(key, _UNSAFE_DEFAULTS[key]))
        for at in self._timed:
            if not cells[at].replace(".", "").isdigit() and read_time(cells[at]):
                heading = self.headings[at]
                raise ScenarioError(
                    "no column gives 'ready', so every truck would set out at once, but the unknown column "
                    f"{reprlib.repr(heading)} holds times of day; {_remedy('ready', heading)}"
                )
        for at in self._statuses:
            if cells[at].lower() in _SHUT:
                raise ScenarioError(
                    f"no column gives 'usable', so every shelter would be used, but the unknown column "
                    f"{reprlib.repr(self.headings[at])} says {cells[at]!r}; "
                    "add a column 'usable' of yes and no, or list this one in 'ignore'"
                )

    def doubt_about(self, key: str, consequence: str) -> str | None:
        """The refusal, if the key is missing and the rows so far have numbers in an unknown column."""
        if key not in self._missing or self._numeric is None:
            return None
        return (
            f"no column gives '{key}', so {consequence}, but the unknown column "
            f"{reprlib.repr(self._numeric)} holds numbers; {_remedy(key, self._numeric, bool(self.kept))}"
        )

    def notes(self) -> list[str]:
        notes = []
        for columns, how in (
            (self._filled.difference(self.kept), ""),
            (self._filled.intersection(self.kept), " in planning, and kept for the drivers alone"),
        ):
            if passed := [self.headings[at] for at in sorted(columns)]:
                were = "column was" if len(passed) == 1 else "columns were"
                notes.append(f"{len(passed)} {were} passed over{how}: {quoted(passed)}")
        return notes


def _may_be_an_amount(heading: str) -> bool:
    return not (_IDENTIFIER.fullmatch(heading) or _PHONE.fullmatch(heading))


def _find(heading: str, headings: Sequence[str], under: str) -> list[int]:
    exact = [at for at, one in enumerate(headings) if one == heading]
    if found := exact or [at for at, one in enumerate(headings) if _bare(one) == _bare(heading)]:
        return found
    raise ScenarioError(
        f"'{under}' names {reprlib.repr(heading)}, but there is no such column; there are {quoted(headings)}"
    )


def _remedy(key: str, heading: str, has_details: bool = False) -> str:
    name = heading if re.fullmatch(r"[\w ]{1,40}", heading) else repr(heading[:80])
    return (
        f"call it '{key}' if it is that, or beside 'file' write columns: {{{key}: {name}}}; "
        f"otherwise write ignore: [{name}]"
    ) + f", or details: [{name}] to show it to the drivers" * has_details
