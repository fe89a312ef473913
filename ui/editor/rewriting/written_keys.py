"""The keys of an edited scenario, spelled as its file spelled them before."""

from collections.abc import Callable, Sequence
from typing import Any

from ....core.scenario import Scenario
from ....domains.convoy.board_text import board_lines, cell_value, usual_goal
from ....domains.rescue.rules import PERSON
from ..drafts import draft_of
from .drawings import redrawn_map, reworded

Keys = dict[str, Any]

_DEFAULTS: Keys = {"leave_behind": False, "following": True, "charge_pickup_turn": False, "exits": ["left"]}


def has_usual_goal(scenario: Scenario) -> bool:
    return bool(scenario.problem.goal == usual_goal(len(scenario.problem.goal)))


def plainly_edited(before: Scenario, after: Scenario) -> Keys:
    """The keys as they were written, with those that changed in their usual form."""
    old, new, keys = draft_of(before), draft_of(after), dict(before.written)
    changed = {key for key in old | new if old.get(key) != new.get(key)}
    if changed & {"map", "people"}:  # either can put a person on a cell
        changed |= {"map", "people"}
    if after.kind == "convoy":
        new |= {key: board_lines(new[key]) for key in ("start", "goal")}
        if "goal" not in keys and has_usual_goal(after):
            del new["goal"]
    for key in (key for key in new | old | keys if key in changed):
        keys[key] = new.get(key, _DEFAULTS.get(key))
        if keys[key] is None:
            del keys[key]
    return keys


def respelled(before: Scenario, after: Scenario) -> Keys:
    written: Keys = dict(before.written)
    old, new, keys = draft_of(before), draft_of(after), plainly_edited(before, after)
    if after.kind == "convoy":
        for key in ("start", "goal"):
            if key in written and old[key] != new[key]:
                keys[key] = _table(written[key], old[key], new[key], keys[key], cell_value, "_")
    if after.kind != "rescue":
        return keys
    keys["map"] = _map(written["map"], old["map"], new["map"])
    if people := _people(_listed(written.get("people")), new):
        is_alone = isinstance(written.get("people"), dict) and len(people) == 1
        keys["people"] = people[0] if is_alone else people
    elif "people" in written and not written["people"]:
        keys["people"] = written["people"]
    if written.get("exits") and old.get("exits") != new.get("exits"):
        exits = _exits(_listed(written["exits"]), keys["exits"])
        keys["exits"] = exits[0] if isinstance(written["exits"], str) and len(exits) == 1 else exits
    if written.get("constraints") and new.get("constraints", []) not in ([], old["constraints"]):
        spellings = dict(zip(map(str, old["constraints"]), _listed(written["constraints"]), strict=True))
        keys["constraints"] = [spellings.get(str(entry), entry) for entry in new["constraints"]]
    was, now = before.problem.burns, after.problem.burns
    if was and now and was != now:
        burns = _table(written["fire"]["burns"], was, now, new["fire"]["burns"], _turn, ".")
        keys["fire"] = written["fire"] | {"burns": burns}
    return keys


def _map(written: Any, old: list[str], new: list[str]) -> Any:
    if isinstance(written, str):
        return _text_like(written, redrawn_map(written.splitlines(), old, new))
    rows = redrawn_map(["".join(row) for row in written], old, new)
    return [list(row) for row in rows] if isinstance(written[0], list) else rows


def _table(
    written: Any,
    old: Sequence[Sequence[Any]],
    new: Sequence[Sequence[Any]],
    lines: list[str],
    meaning: Callable[[str], object],
    blank: str,
) -> Any:
    """A board or a burn table. `lines` is its usual form."""
    if isinstance(written, list) and all(isinstance(row, list) for row in written):
        spelling = {meaning(word): word for row in written for word in row if word and not word.isdecimal()}
        return [[spelling.get(cell, blank if cell is None else cell) for cell in row] for row in new]
    text = written if isinstance(written, str) else "\n".join(map(str, written))
    was, now = ([cell for row in rows for cell in row] for rows in (old, new))
    if len(old) == len(new) and (changed := reworded(text, was, now, meaning, blank)):
        return changed if isinstance(written, str) else changed.split("\n")
    if not isinstance(written, str):
        return lines
    remarks = [line[line.index("#") :] for line in written.splitlines() if "#" in line and blank == "_"]
    return _text_like(written, remarks + lines)


def _people(written: list[Keys], draft: Keys) -> list[Keys]:
    """An entry stays as long as its person does, for it may be what puts them on the map."""
    needs = {(person["row"], person["col"]): person for person in draft.get("people", ())}
    entries = []
    for entry in written:
        row, column = cell = _number(entry["row"]), _number(entry["col"])
        if row < len(draft["map"]) and draft["map"][row][column : column + 1] == PERSON:
            entries.append(_person(entry, needs.pop(cell, {"row": row, "col": column, "priority": 1})))
    return entries + [_person({}, person) for person in needs.values()]


def _person(entry: Keys, person: Keys) -> Keys:
    unset = {key: None for key, value in entry.items() if value is None}
    return unset | {key: it for key, it in person.items() if key in entry or (key, it) != ("priority", 1)}


def _exits(written: list[Any], wanted: list[Any]) -> list[Any]:
    """Those that stay keep their place and their spelling, and so their comments."""
    was, now = set(map(_exit_of, written)), set(map(_exit_of, wanted))
    kept = [way for way in written if _exit_of(way) in now]
    return kept + [way for way in wanted if _exit_of(way) not in was]


def _exit_of(way: Any) -> tuple[str, int | None]:
    if isinstance(way, str):
        return way.lower(), None
    places = (_number(way[key]) for key in ("row", "col") if way.get(key) is not None)
    return way["side"].lower(), next(places, None)


def _text_like(written: str, lines: list[str]) -> str:
    return "\n".join(lines) + "\n" * written.endswith("\n")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _number(word: Any) -> int:
    return int(float(word))


def _turn(word: str) -> int | None:
    return int(word) if word.isdecimal() else None
