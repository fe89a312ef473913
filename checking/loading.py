"""From a path or a mapping to a scenario of the right kind."""

import hashlib
import json
import os
import reprlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..adapters.scenarios.documents import Document, parse_document
from ..adapters.scenarios.mappings import LABEL, document_of
from ..adapters.scenarios.sources import Source, label_of, name_of, read_source
from ..adapters.scenarios.trip_files import Trip, holds_trips, trip_named
from ..core.errors import FieldError, ScenarioError
from ..core.scenario import Scenario
from ..kinds import KINDS

ScenarioLike = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load(path: str | os.PathLike[str] | Mapping[str, Any], *, charge_pickup_turn: bool = False) -> Scenario:
    """Read a scenario from a file, from a bundled name, from standard input for "-", or from a mapping.

    A mapping holds what the YAML would, and the files that it names are relative to the current folder.
    `charge_pickup_turn=True` turns that rescue rule on, whatever the file says.
    Raises ScenarioError on bad input.
    """
    if not isinstance(path, str | os.PathLike | Mapping):
        raise ScenarioError(
            "a scenario is a path, a bundled name or a mapping such as {'kind': 'rescue', 'map': ['T.P']}, "
            f"not a value of type {type(path).__name__}"
        )
    given = LABEL if isinstance(path, Mapping) else os.fspath(path)
    overrides = {"charge_pickup_turn": True} if charge_pickup_turn else {}
    try:
        return _from_mapping(path, overrides) if isinstance(path, Mapping) else _read(given, overrides)
    except ScenarioError as error:
        raise ScenarioError(f"{label_of(given)}: {error}") from None


def load_trip(trip: Trip) -> Scenario:
    try:
        return _route_of(trip)
    except ScenarioError as error:
        raise ScenarioError(f"{trip.path}: {error}") from None


def _route_of(trip: Trip) -> Scenario:
    values: dict[str, object] = {"kind": "route", "terrain": trip.find_map()}
    values |= {"start": list(trip.start), "goal": list(trip.goal)}
    scenario = scenario_of(Document(values, {(key,): trip.line for key in values}), trip.source, trip.path)
    terrain = scenario.problem.terrain
    if (terrain.rows, terrain.columns) != trip.shape:
        raise ScenarioError(
            f"line {trip.line}: the trip is for a map {trip.shape[1]} wide and {trip.shape[0]} high, "
            f"but its map is {terrain.columns} wide and {terrain.rows} high"
        )
    return scenario


def as_scenario(scenario: ScenarioLike) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load(scenario)


def content_hash(scenario: Scenario) -> str:
    """The SHA-256 of the scenario's file or, if it names other files, of all their hashes in a row."""
    hashes = [scenario.source_sha256]
    for file in scenario.named_files:
        try:
            with file.open("rb") as stream:
                hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
        except OSError as error:
            raise ScenarioError(f"{file}: cannot be read: {error.strerror}") from None
    return hashlib.sha256("".join(hashes).encode()).hexdigest() if scenario.named_files else hashes[0]


def _from_mapping(mapping: Mapping[str, Any], overrides: Mapping[str, object]) -> Scenario:
    document = document_of(mapping)
    sha256 = hashlib.sha256(json.dumps(document.values).encode()).hexdigest()
    scenario = scenario_of(document, Source("", Path(LABEL), sha256), LABEL, overrides)
    return replace(scenario, name=scenario.kind) if scenario.name == LABEL else scenario


def _read(path: str, overrides: Mapping[str, object]) -> Scenario:
    if trip := trip_named(path):
        return _route_of(trip)
    if holds_trips(path):
        raise ScenarioError(f"this is a list of trips; name one, as {path}#1, or give them all to 'check'")
    source = read_source(path)
    return scenario_of(parse_document(source), source, path, overrides)


def scenario_of(
    document: Document, source: Source, path: str, overrides: Mapping[str, object] | None = None
) -> Scenario:
    kind = kind_of(document)
    try:
        schema = KINDS[kind].schema
        relevant = {key: value for key, value in (overrides or {}).items() if key in schema.model_fields}
        values = schema.read(document.values | relevant, is_planned=KINDS[kind].planning is not None)
        problem = values.build(source.file.parent)
    except FieldError as error:
        raise ScenarioError(document.locate(error.place, str(error))) from None
    return Scenario(
        name=values.name or name_of(path),
        kind=kind,
        path=path,
        horizon=values.horizon,
        problem=problem,
        source_sha256=source.sha256,
        named_files=values.named_files(source.file.parent),
        written=document.values | relevant,
        folder=source.file.parent,
    )


def kind_of(document: Document) -> str:
    kind = document.values.get("kind")
    if isinstance(kind, str) and kind.lower() in KINDS:
        return kind.lower()
    fault = "the key 'kind' is missing" if kind is None else f"unknown kind {reprlib.repr(kind)}"
    raise ScenarioError(document.locate(("kind",), f"{fault}; the kinds are: {', '.join(KINDS)}"))
