"""Refuses a town whose lists do not fit together."""

import reprlib
from collections.abc import Sequence
from difflib import get_close_matches

from ...core.errors import FieldError
from .keys import GroupKeys, PlaceKeys, TruckKeys
from .listing import Entry
from .place_names import essence
from .rules import EvacuationProblem, Road

NEEDS_A_MAP = "needs roads with coordinates, from GraphML or a line layer"


def require_seats(groups: Sequence[Entry[GroupKeys]], trucks: Sequence[Entry[TruckKeys]]) -> None:
    for truck in trucks:
        if "seats" in truck.blank:
            raise truck.fault("'seats' is blank, which would mean no limit; give its number")
    seats = [truck.keys.seats for truck in trucks]
    most = max(filter(None, seats), default=0)
    for group in groups:
        if "count" in group.blank and most:
            raise group.fault("'count' is blank, so the group may not fit a truck; give its number")
        if None not in seats and group.keys.count - group.keys.wheelchairs > most:
            raise group.fault(
                f"this group of {group.keys.count} is larger than any truck, as the largest seats {most}; "
                "a group boards whole, so split it"
            )


def require_known_places(problem: EvacuationProblem, listed: Sequence[Entry[PlaceKeys]]) -> None:
    """And that no two of them differ only by a slip."""
    spellings: dict[str, str] = {}
    for name in problem.places:
        if (other := spellings.setdefault(essence(name), name)) != name:
            raise FieldError(
                f"'roads': the places {other[:200]!r} and {name[:200]!r} differ only in letter case, "
                "spacing or punctuation; spell them alike if they are one place, and less alike if not",
                ("roads",),
            )
    for entry in listed:
        if not isinstance(at := entry.keys.at, str):
            raise entry.fault(f"a place given by coordinates {NEEDS_A_MAP}")
        if at not in problem.places:
            close = get_close_matches(at, problem.places, n=1) if len(problem.places) < 10_000 else []
            meant = spellings.get(essence(at)) or next(iter(close), None)
            hint = f"; did you mean {reprlib.repr(meant)}?" if meant else ""
            raise entry.fault(f"no road begins or ends at {reprlib.repr(at)}{hint}")


def require_joined(problem: EvacuationProblem, groups: Sequence[Entry[GroupKeys]]) -> None:
    """A gap in the data would pass for a group that the fire has cut off."""
    pieces = _pieces(problem.roads, problem.places)
    served = {pieces[problem.places[truck.at]] for truck in problem.trucks}
    for group, entry in zip(problem.groups, groups, strict=True):
        if (piece := pieces[problem.places[group.at]]) not in served:
            hint = (
                "; lines join at a shared vertex, or where one ends within 0.5 m of another"
                if problem.geography
                else ""
            )
            raise entry.fault(
                f"the roads are in {len(set(pieces)):,} pieces, and no truck is on this group's, "
                f"which joins {pieces.count(piece):,} of the {len(pieces):,} places{hint}"
            )


def _pieces(roads: Sequence[Road], places: dict[str, int]) -> list[int]:
    """By place: a number that it shares with all that roads join it to, in either direction."""
    leaders = list(range(len(places)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    for road in roads:
        leaders[leader(places[road.end])] = leader(places[road.start])
    return [leader(place) for place in range(len(places))]
