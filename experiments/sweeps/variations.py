"""A scenario under each combination of the values that a sweep gives to some of its keys."""

import hashlib
import json
import math
import pickle
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from typing import Any

from ...adapters.scenarios.documents import MAX_DEPTH, Document
from ...adapters.scenarios.sources import Source, label_of
from ...adapters.scenarios.value_lists import (
    MAX_POINTS,
    RANGE_HINT,
    looks_like_a_range,
    spelled,
    typed,
    values_of,
)
from ...checking.loading import scenario_of
from ...checking.settings import MAX_SEED, require_whole_number
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ...kinds import KINDS

SEED, TRUCKS = "seed", "trucks"
_BYTES_KEPT = 2**27  # of scenarios that were built to be checked; any others are built again

Choice = dict[str, object]  # a value for each key, as a document would hold it
LongForm = Callable[[str], dict[str, object] | None]


def is_seed(key: str) -> bool:
    """The run's own seed, or one in the scenario such as `terrain.seed`."""
    return key.rpartition(".")[2] == SEED


def label(varied: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={spelled(value)}" for key, value in varied.items())


class Variations:
    """Making one builds every scenario once, so that a bad key or value is refused before any work."""

    def __init__(self, base: Scenario, vary: Iterable[tuple[str, object]]) -> None:
        self.base = base
        self.values = _values_by_key(vary)
        self.count = math.prod(map(len, self.values.values()))
        if self.count > MAX_POINTS:
            raise ScenarioError(f"{self.count:,} combinations are more than the limit of {MAX_POINTS:,}")
        for seed in self.values.get(SEED, ()):
            try:
                require_whole_number(SEED, typed(seed), MAX_SEED)
            except ScenarioError as error:
                raise ScenarioError(f"{error}{_hint({SEED: seed})}") from None
        for key, values in self.values.items():  # any other value has its key checked by the schema
            if values == [None] and _edited(base, {key: None}) == base.written:
                raise ScenarioError(f"{label_of(base.path)}: there is no key '{key}' to leave out")
        self._kept: dict[str, bytes] = {}
        self.named_files = set(base.named_files)
        room = _BYTES_KEPT
        for choice in _choices({key: values for key, values in self.values.items() if key != SEED}):
            scenario = self._build(choice)
            self.named_files.update(scenario.named_files)
            if room > 0:
                self._kept[repr(choice)] = stored = pickle.dumps(scenario)
                room -= len(stored)

    def __iter__(self) -> Iterator[tuple[dict[str, Any], Scenario]]:
        """Each combination with its scenario. The last key changes fastest."""
        for choice in _choices(self.values):
            own = {key: value for key, value in choice.items() if key != SEED}
            stored = self._kept.get(repr(own))
            yield typed(choice), pickle.loads(stored) if stored else self._build(own)

    def _build(self, choice: Choice) -> Scenario:
        try:
            return _varied(self.base, choice)
        except ScenarioError as error:
            hint = _hint(choice) or _nested_hint(self.base, choice, str(error))
            shown = label({key: spelled(value)[:80] for key, value in choice.items()})
            raise ScenarioError(f"{label_of(self.base.path)}: with {shown}: {error}{hint}") from None


def _values_by_key(vary: Iterable[tuple[str, object]]) -> dict[str, list[object]]:
    values: dict[str, list[object]] = {}
    for given, listed in vary:
        key = re.sub(r"\[(\d+)\]", r".\1", str(given).strip())
        if not all(parts := key.split(".")) or len(parts) > MAX_DEPTH:
            raise ScenarioError(f"{reprlib.repr(given)} is no key; write one such as fire.spreads_every")
        if parts[0] in ("kind", "name"):
            raise ScenarioError(f"a sweep cannot vary the scenario's '{parts[0]}'")
        if key in values:
            raise ScenarioError(f"'{key}' is varied twice; give all of its values in one list")
        try:
            values[key] = values_of(listed)
        except ScenarioError as error:
            raise ScenarioError(f"'{key}': {error}") from None
    if not values:
        raise ScenarioError("name a key to vary, with its values")
    for outer, inner in combinations(sorted(values), 2):
        if inner.startswith(f"{outer}.") and outer != TRUCKS:
            raise ScenarioError(f"'{inner}' is a part of '{outer}'; vary only one of them")
    return values


def _choices(values: Mapping[str, list[object]]) -> Iterator[Choice]:
    return (dict(zip(values, each, strict=True)) for each in product(*values.values()))


def _varied(base: Scenario, choice: Choice) -> Scenario:
    kind, count = KINDS[base.kind], typed(choice.get(TRUCKS))
    counts_trucks = kind.first_trucks is not None and type(count) is int
    if kind.first_trucks and TRUCKS in choice and not counts_trucks and TRUCKS not in base.written:
        raise ScenarioError(f"'{TRUCKS}' must be a whole number")
    written = _edited(
        base, {key: value for key, value in choice.items() if key != TRUCKS or not counts_trucks}
    )
    sha256 = hashlib.sha256(json.dumps([written, count]).encode()).hexdigest()
    scenario = scenario_of(Document(written), Source("", base.folder / "varied", sha256), base.path)
    problem = scenario.problem
    if kind.first_trucks and counts_trucks:
        if not 1 <= count <= len(problem.trucks):
            raise ScenarioError(
                f"'{TRUCKS}' must be from 1 to the {len(problem.trucks)} that the scenario has"
            )
        problem = kind.first_trucks(problem, count)
    return replace(scenario, name=base.name, problem=problem, written={})


def _edited(base: Scenario, choice: Choice) -> dict[str, object]:
    schema, written = KINDS[base.kind].schema, dict(base.written)
    # A whole before its parts, and every item before a numbered one.
    for key in sorted(choice, key=lambda key: (key.partition(".")[0], key.count("."), key)):
        path = key.split(".")
        written = _with(written, path, 0, choice[key], partial(schema.long_form, path[0]))
    return written


def _with(old: Any, path: list[str], depth: int, value: object, long_form: LongForm) -> Any:
    """A copy of what stands at `path[:depth]`, with the value at the end of the path. None removes a key."""
    if depth == len(path):
        return value
    part, above = path[depth], ".".join(path[:depth])
    if depth and re.fullmatch(r"[0-9]{1,9}", part) and not (isinstance(old, dict) and _is_table(old, part)):
        items = old if isinstance(old, list) else [] if old is None else [old]  # one may lack its brackets
        if int(part) >= len(items):
            has = f"its items count from 0 to {len(items) - 1}" if items else "the scenario lists none"
            raise ScenarioError(f"'{above}' has no item {part}; {has}")
        new = _with(items[int(part)], path, depth + 1, value, long_form)
        return [*items[: int(part)], new, *items[int(part) + 1 :]] if items is old else new
    if path == ["constraints", part] and depth and isinstance(old, list | dict):  # its items are unlike
        items = old if isinstance(old, list) else [old]
        items = items if any(part in item for item in items) else [*items, {part: value}]
        changed = (item | {part: value} if part in item else item for item in items)
        return [item for item in changed if item != {part: None}]
    if isinstance(old, list):
        return [_with(item, path, depth, value, long_form) for item in old]
    keys = {} if old is None else long_form(old) if isinstance(old, str) else old
    if keys is None:
        raise ScenarioError(f"'{above}' is written without keys, so it has no '{part}'; vary it as a whole")
    new = _with(keys.get(part), path, depth + 1, value, long_form)
    if new is None:
        return {key: kept for key, kept in keys.items() if key != part} or None
    return keys | {part: new}


def _is_table(keys: dict[str, object], part: str) -> bool:
    """Numbers may be keys too, as those of `fuel_codes` are."""
    return part in keys or all(map(str.isdecimal, keys))


def _hint(choice: Choice) -> str:
    return f"; {RANGE_HINT}" if any(map(looks_like_a_range, choice.values())) else ""


def _nested_hint(base: Scenario, choice: Choice, fault: str) -> str:
    """For `workers` in place of `team.workers`."""
    for key, (outer, inner) in product(choice, base.written.items()):
        if fault.startswith(f"unknown key '{key}'") and isinstance(inner, dict) and key in inner:
            return f"; the scenario has '{outer}.{key}'"
    return ""
