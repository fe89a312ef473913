"""Makes seeded scenarios of any kind that has a generator."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from ...adapters.outputs.scenario_files import write_scenarios
from ...checking.settings import MAX_SEED, require_whole_number
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ...domains.generating import Generator, Order
from ...kinds import KINDS
from .difficulty import BANDS, BandedDraws, best_score
from .distinct_draws import distinct_draws

MAX_COUNT = 99_999  # five digits, so that the names sort
# Any other option is a whole number.
_TYPES = {
    "start": (str, "a name"),
    "family": (str, "a name"),
    "rules": (str, "names between commas"),
    "constraints": (str, "names between commas"),
    "fire": (Real, "a number"),
}


def generate(
    kind: str,
    *,
    count: int = 1,
    seed: int = 0,
    solvable: bool = True,
    difficulty: str | None = None,
    out: str | os.PathLike[str] | None = None,
    format: str = "yaml",
    force: bool = False,
    **options: str | float | None,
) -> list[Scenario]:
    """Make `count` scenarios and, given `out`, write them into that folder.

    `options` are the kind's own, such as `family`, `rows` and `trucks`. A scenario depends on them, on the
    seed and on its number, never on `count`, and no two are alike. Raises ScenarioError on a bad option,
    if there are too few distinct scenarios, and rather than replace a file without `force`.
    `difficulty` is "easy", "medium" or "hard": a band of nodes that A* expands with the plain heuristic.
    """
    generator = _generator_of(kind)
    write = writer_of(kind, format)
    chosen = _with_defaults(kind, generator, options)
    folder = Path() if out is None else Path(out)
    scenarios = []
    banded = None if difficulty is None else _banded_draws(kind, difficulty, solvable, options)
    variety = f"-{difficulty}" if banded else "" if solvable else "-unsolvable"
    for number, problem in enumerate(_problems(kind, count, seed, solvable, chosen, banded), start=1):
        name = f"{chosen.get('family', kind)}{variety}-{seed}-{number:05}"
        path = name if out is None else str(folder / f"{name}.{format}")
        scenarios.append(Scenario(name=name, kind=kind, path=path, problem=problem))
    if out is not None:
        texts = {f"{scenario.name}.{format}": write(scenario.problem) for scenario in scenarios}
        write_scenarios(folder, texts, force=force)
    return scenarios


def writer_of(kind: str, format: str) -> Callable[[Any], str]:
    writers = _generator_of(kind).writers
    if format not in writers:
        raise ScenarioError(f"{kind} has no format {format!r}; its formats are: {', '.join(writers)}")
    return writers[format]


def _generator_of(kind: str) -> Generator:
    if kind in KINDS and (load := KINDS[kind].load_generator):
        return load()
    able = [name for name, row in KINDS.items() if row.load_generator]
    raise ScenarioError(f"cannot generate {kind!r}; the kinds are: {', '.join(able)}")


def _with_defaults(kind: str, generator: Generator, options: Mapping[str, object]) -> dict[str, object]:
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if name not in generator.defaults:
            raise ScenarioError(f"{kind} has no option '{name}'; it takes: {', '.join(generator.defaults)}")
        expected, in_words = _TYPES.get(name, (int, "a whole number"))
        if isinstance(value, bool) or not isinstance(value, expected):
            raise ScenarioError(f"{name} must be {in_words}, not {value!r}")
    return {**generator.defaults, **given}


def _banded_draws(kind: str, difficulty: str, solvable: bool, options: Mapping[str, object]) -> BandedDraws:
    planning, effort = KINDS[kind].planning, _generator_of(kind).effort
    if not isinstance(difficulty, str) or difficulty not in BANDS:
        raise ScenarioError(f"unknown difficulty {difficulty!r}; the difficulties are: {', '.join(BANDS)}")
    if planning is None or effort is None:
        raise ScenarioError(f"{kind} takes no difficulty; only rescue and convoy do")
    if not solvable:
        raise ScenarioError("an unsolvable scenario has no difficulty; ask for one or the other")
    return BandedDraws(planning, effort, difficulty, [name for name in options if options[name] is not None])


def _problems(
    kind: str,
    count: int,
    seed: int,
    solvable: bool,
    options: Mapping[str, object],
    banded: BandedDraws | None,
) -> list[Any]:
    require_whole_number("count", count, MAX_COUNT)
    require_whole_number("seed", seed, MAX_SEED)
    generator, best = _generator_of(kind), partial(best_score, KINDS[kind].planning)

    def draw(number: int, attempt: int, changes: Mapping[str, object] | None = None) -> Any:
        own_seed = (attempt * (MAX_SEED + 1) + int(seed)) * (MAX_COUNT + 1) + number  # no two draws share one
        chosen = {**options, **(changes or {})}
        return generator.make(
            Order(seed=own_seed, number=number, solvable=solvable, options=chosen, best_score=best)
        )

    if banded:
        return list(banded.problems(draw, generator.writers["yaml"], count))
    return list(distinct_draws(draw, generator.writers["yaml"], count))
