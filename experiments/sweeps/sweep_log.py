"""What a sweep writes down, and which of the points of earlier runs still stand."""

import json
import math
from contextlib import suppress
from dataclasses import fields, replace

from ...adapters.outputs.results_log import Record, ResultsLog
from ...checking.loading import content_hash
from ...checking.settings import Settings
from ...core.results import Result
from ...core.scenario import Scenario
from ...domains.wildfire.outcome import SimulationResult
from ...kinds import KINDS
from ..batches.campaign_log import DAMAGE, restore_result, solver_versions
from .points import WhatIfPoint


def identity_of(scenario: Scenario, solver: str | None, settings: Settings) -> Record:
    """All that a result depends on, but for the time limit."""
    own = settings.user_heuristic
    return {
        "sha256": content_hash(scenario),
        "settings": {
            "solver": solver,
            "method": list(settings.methods),
            "heuristic": own.fingerprint if own else settings.heuristic,
            "horizon": settings.horizon,
            "seed": settings.seed,
            **settings.own_options,
            **settings.constraint_fingerprints,
        },
        "versions": solver_versions(),
    }


class WhatIfJournal:
    """It keeps only the offsets of earlier records in memory."""

    def __init__(self, log: ResultsLog, time_limit: float | None) -> None:
        self._log = log
        self._time_limit = time_limit or math.inf
        self._standing: dict[str, int] = {}
        for offset, record in log.records():
            with suppress(*DAMAGE):
                if record["settled"] or self._time_limit <= (record["time_limit"] or math.inf):
                    self._standing[_key(record)] = offset

    def recall(self, identity: Record, scenario: Scenario) -> Result | SimulationResult | None:
        if (offset := self._standing.get(_key(identity))) is not None:
            with suppress(*DAMAGE):
                values = self._log.record_at(offset)["result"]
                if KINDS[scenario.kind].planning:
                    return replace(restore_result(values), name=scenario.name)
                known = {field.name: values[field.name] for field in fields(SimulationResult)}
                return replace(SimulationResult(**known), name=scenario.name)
        return None

    def write(self, identity: Record, point: WhatIfPoint) -> None:
        """A failure is not written down, so that it is tried again."""
        if point.result:
            limit = None if math.isinf(self._time_limit) else self._time_limit
            outcome = {"settled": point.is_settled, "time_limit": limit, "result": point.result.to_dict()}
            self._log.append({"varied": point.varied} | identity | outcome)


def _key(record: Record) -> str:
    return json.dumps([record["sha256"], record["settings"], record["versions"]], sort_keys=True)
