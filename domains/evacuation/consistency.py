"""Refuses a town whose lists do not fit together."""

import re
import reprlib
from collections.abc import Sequence
from difflib import get_close_matches

from ...core.errors import FieldError
from .dividing import can_be_divided
from .keys import GroupKeys, PlaceKeys, ShelterKeys, TruckKeys
from .listing import Entry
from .place_names import essence
from .rules import EvacuationProblem
from .union_find import leaders_of

NEEDS_A_MAP = "needs roads with coordinates, from GraphML or a line layer"


def require_turns_told(listed: Sequence[Entry[PlaceKeys]], turn_seconds: int) -> None:
    """Under a heading such as "Boarding time", a number may well be minutes."""
    for entry in listed if turn_seconds != 60 else ():
        for key in ("boarding", "ready", "deadline"):
            if (
                entry.columns
                and entry.file
                and key in entry.columns.found.keys() - (entry.file.columns or {})
            ):
                heading, value = entry.columns.headings[entry.columns.found[key]], getattr(entry.keys, key)
                if value and isinstance(value, int) and not re.fullmatch(f"{key}( turns)?", heading.lower()):
                    raise entry.fault(
                        f"{reprlib.repr(heading)} is {value}, which may be minutes or turns; "
                        f"give turns, under the heading '{key}'"
                    )


def require_amounts_told(
    groups: Sequence[Entry[GroupKeys]],
    trucks: Sequence[Entry[TruckKeys]],
    shelters: Sequence[Entry[ShelterKeys]],
) -> None:
    """Refuses a gap in a table where its default may put somebody at risk."""
    for truck in trucks:
        if "seats" in truck.blank:
            raise truck.fault("'seats' is blank, which would mean no limit; give its number")
    for shelter in shelters:
        if "capacity" in shelter.blank and shelter.keys.usable:
            raise shelter.fault("'capacity' is blank; give its number, or write 'no limit'")
    limits = [truck.keys.seats for truck in trucks] + [shelter.keys.capacity for shelter in shelters]
    for group in groups:
        if "count" in group.blank and any(limits):
            raise group.fault(
                "'count' is blank, so the group may not fit a truck or shelter; give its number"
            )
    _require_zeros_told(groups, "wheelchairs")
    _require_zeros_told(trucks, "ready")
    columns = groups[0].columns
    doubt = columns and columns.doubt_about("wheelchairs", "nobody would need the trucks' wheelchair places")
    if doubt and any(truck.keys.wheelchairs for truck in trucks):
        raise FieldError(f"'people': {doubt}", ("people",))


def _require_zeros_told(listed: Sequence[Entry[PlaceKeys]], key: str) -> None:
    """Where zeros are written out, a blank may well mean that nobody knows."""
    if any(key not in entry.blank and getattr(entry.keys, key) == 0 for entry in listed):
        for entry in listed:
            if key in entry.blank:
                raise entry.fault(f"'{key}' is blank where others say 0; give its number")


def require_places(problem: EvacuationProblem, entries: Sequence[Entry[GroupKeys]]) -> None:
    """Refuses people whom no truck could take, however their group were divided."""
    trucks = problem.trucks
    for group, entry in zip(problem.groups, entries, strict=True):
        if group.wheelchairs and not any(truck.wheelchairs for truck in trucks):
            raise entry.fault(
                "it has wheelchair users, but no truck has a wheelchair place; give a truck 'wheelchairs'"
            )
        if group.size > group.wheelchairs and all(truck.seats == 0 for truck in trucks):
            raise entry.fault("it has people who need seats, but every truck has only wheelchair places")
        if group.parts and not can_be_divided(group, group.parts, trucks):
            raise entry.fault(
                f"with 'parts: {group.parts}', some of its {group.size} people fit no truck; "
                "ask for more parts, or leave 'parts' out"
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
    pieces = leaders_of(len(problem.places), *problem.road_columns.ends.T).tolist()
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
