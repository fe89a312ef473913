"""An evacuation as the keys of its plain form."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from ...core.errors import FieldError
from .clock import time_at
from .geography import Geography, Position
from .rules import MILLISECONDS, BindingFires, EvacuationProblem, Group, Shelter, Truck


class _Place(BaseModel):
    fire: str | None = None


class _Fire(BaseModel):
    name: str
    roads: tuple[int, ...] = ()  # those that it closes first


class _Notes(BaseModel):
    people: tuple[_Place, ...] = ()
    shelters: tuple[_Place, ...] = ()
    fires: tuple[_Fire, ...] = ()
    road_count: int | None = None
    warnings: tuple[str, ...] = ()
    fire_known_until: float | None = Field(default=None, ge=-1e15, le=1e15)  # seconds


def spelled_out(problem: EvacuationProblem) -> dict[str, Any]:
    keys: dict[str, Any] = {
        "turn_seconds": problem.turn_seconds,
        "boarding": problem.boarding,
        "unloading": problem.unloading,
        "leave_behind": problem.leave_behind,
        **_given({"clock": None if problem.clock is None else time_at(problem.clock, 0)}),
        "people": [_group(group) for group in problem.groups],
        "trucks": [_truck(truck) for truck in problem.trucks],
        "shelters": [_shelter(one) for one in problem.shelters],
    }
    known = problem.fire_known_until
    # With a clock, `derived` also tells the reader that a number such as 1620 is a turn.
    if problem.geography or problem.warnings or known is not None or problem.clock is not None:
        notes = {"warnings": list(problem.warnings), "fire_known_until": known and _seconds(known)}
        keys["derived"] = (_derived(problem.geography) if problem.geography else {}) | _given(notes)
    if problem.binding:
        keys["derived"] = _with_binding(keys.get("derived", {}), problem.binding)
    keys["roads"] = [
        _given(
            {"from": start, "to": end, "seconds": _seconds(takes), "closes": closes and _seconds(closes)}
            | {"one_way": one_way or None, "name": name}
        )
        for start, end, takes, closes, one_way, name in problem.roads
    ]
    return keys


def with_derived(problem: EvacuationProblem, derived: Mapping[str, Any] | None) -> EvacuationProblem:
    """Takes back the notes, the fire's end and the binding fires from `spelled_out`. Raises FieldError."""
    try:
        read = _Notes.model_validate(derived or {})
    except ValidationError as error:
        key, fault = str(error.errors()[0]["loc"][0]), error.errors()[0]["msg"]
        raise FieldError(f"'derived.{key}': {fault}", ("derived", key)) from None
    if read.fires and problem.geography is None:
        problem = replace(problem, binding=_binding_in(read, problem))
    notes, known = read.warnings, read.fire_known_until
    if known is not None and problem.fire_known_until is None:
        problem = replace(problem, fire_known_until=round(known * MILLISECONDS))
    return replace(problem, warnings=tuple(dict.fromkeys((*notes, *problem.warnings)))) if notes else problem


def _with_binding(derived: dict[str, Any], binding: BindingFires) -> dict[str, Any]:
    places = {}
    for key, names in (("people", binding.groups), ("shelters", binding.shelters)):
        noted = derived.get(key, [{}] * len(names))
        places[key] = [_given(place | {"fire": name}) for place, name in zip(noted, names, strict=True)]
    fires = [
        {"name": name, "roads": [number for number, fire in enumerate(binding.roads) if fire == name]}
        for name in binding.names
    ]
    return derived | places | {"fires": fires, "road_count": len(binding.roads)}


def _binding_in(read: _Notes, problem: EvacuationProblem) -> BindingFires | None:
    """None if items were added or removed since, as the numbers then mean others."""
    sizes = len(problem.groups), len(problem.shelters), len(problem.roads)
    if (len(read.people), len(read.shelters), read.road_count) != sizes:
        return None
    by_road = {number: fire.name for fire in read.fires for number in fire.roads}
    return BindingFires(
        names=tuple(fire.name for fire in read.fires),
        groups=tuple(place.fire for place in read.people),
        shelters=tuple(place.fire for place in read.shelters),
        roads=tuple(map(by_road.get, range(len(problem.roads)))),
    )


def _group(group: Group) -> dict[str, Any]:
    return _given(
        {
            "at": group.at,
            "count": group.size,
            "priority": group.priority,
            "deadline": group.deadline and max(group.deadline, 0),
            "name": group.name,
            "wheelchairs": group.wheelchairs or None,
            "boarding": group.boarding,
            "part": group.part and group.part._asdict(),
            "parts": group.parts,
        }
    )


def _truck(truck: Truck) -> dict[str, Any]:
    return _given(truck._asdict() | {"wheelchairs": truck.wheelchairs or None, "ready": truck.ready or None})


def _shelter(shelter: Shelter) -> dict[str, Any] | str:
    keys = _given(shelter._asdict() | {"usable": None if shelter.usable else False})
    return keys if len(keys) > 1 else shelter.at


def _derived(geography: Geography) -> dict[str, Any]:
    def noted(position: Position) -> dict[str, Any]:
        point = dict(zip(("lon", "lat") if geography.crs else ("x", "y"), position.point, strict=True))
        threatened = position.threatened and round(position.threatened, 3)
        return _given(point | {"moved_m": round(position.moved_metres, 1), "threatened": threatened})

    parts = {"people": geography.groups, "trucks": geography.trucks, "shelters": geography.shelters}
    return {key: [noted(position) for position in positions] for key, positions in parts.items()}


def _seconds(milliseconds: int) -> float:
    return milliseconds / MILLISECONDS if milliseconds % MILLISECONDS else milliseconds // MILLISECONDS


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}
