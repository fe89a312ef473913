"""Good routes for either kind."""

from collections.abc import Sequence
from typing import Any

from ...core.budget import Budget
from ...core.claims import Options
from .columns import Column
from .evacuation.annealing import TripAnnealer
from .evacuation.travel import Travel
from .rescue.annealing import TourAnnealer


class Annealer:
    def __init__(self, model: Any, options: Options, budget: Budget) -> None:
        self._model = model
        self._own: Any = (
            TourAnnealer(model.travel, options.horizon, options.seed, budget)
            if model.trucks_meet
            else TripAnnealer(Travel(model.task, budget), options, budget)
        )

    def good_routes(self, hints: Sequence[Column] = ()) -> list[Column]:
        found = self._own.improve_on(hints) if hints else self._own.improve()
        return list(self._model.travel.routes(found) if self._model.trucks_meet else found)
