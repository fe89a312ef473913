"""A scenario with all that was derived from it written down, and the JSON Schema of scenario files."""

from typing import Any

from ..core.constraints import in_words
from ..core.errors import ScenarioError
from ..kinds import KINDS
from .constraints import own_constraints
from .loading import ScenarioLike, as_scenario


def compile_scenario(scenario: ScenarioLike) -> dict[str, Any]:
    """The keys of a scenario with the same answer, in which no default and nothing derived is left unsaid.

    Raises ScenarioError on bad input, and for a kind whose data stays in its own files.
    """
    loaded = as_scenario(scenario)
    spell_out = KINDS[loaded.kind].spell_out
    if spell_out is None:
        able = ", ".join(name for name, kind in KINDS.items() if kind.spell_out)
        raise ScenarioError(
            f"{loaded.path}: a {loaded.kind} scenario has no plain form; compile takes {able}"
        )
    planning = KINDS[loaded.kind].planning
    if planning and (own := own_constraints(planning, loaded.problem)):
        raise ScenarioError(f"{loaded.path}: a scenario's keys cannot state {in_words(own)}")
    horizon = {} if loaded.horizon is None else {"horizon": loaded.horizon}
    return {"kind": loaded.kind, "name": loaded.name, **horizon, **spell_out(loaded.problem)}


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a scenario file of any kind, with which an editor completes and checks the keys."""
    from ..domains.json_schema import schema_of_files

    return schema_of_files({name: kind.schema for name, kind in KINDS.items()})
