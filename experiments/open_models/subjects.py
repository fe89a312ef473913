"""What the writers of models and the readers of their solutions are told about a scenario."""

import hashlib
import json

from ...checking.compiling import compiled_of
from ...core.model_files import Subject
from ...core.scenario import Scenario
from ...kinds import KINDS


def subject_of(scenario: Scenario, horizon: int | None) -> Subject:
    """The fingerprint is of the problem alone, so the file's name, layout and horizon do not change it."""
    kind = KINDS[scenario.kind]
    assert kind.planning is not None
    assert kind.spell_out is not None
    keys = kind.spell_out(scenario.problem)
    if "people" not in keys.get("derived", ()):  # notes alone are no part of the problem
        keys.pop("derived", None)
    spelled = json.dumps(keys, sort_keys=True, default=str)
    fingerprint = hashlib.sha256(spelled.encode()).hexdigest()[:8]
    return Subject(compiled_of(kind.planning, scenario.problem), horizon, fingerprint)
