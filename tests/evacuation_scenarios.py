"""Evacuation scenarios from their mappings, with no file."""

from pathlib import Path

from emberplan import Scenario
from emberplan.domains.evacuation.schema import EvacuationSchema


def scenario_of(town):
    keys = EvacuationSchema.read(town, is_planned=True)
    return Scenario(name="town", kind="evacuation", path="", horizon=keys.horizon, problem=keys.build(Path()))
