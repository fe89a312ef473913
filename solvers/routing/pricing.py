"""The pricing problem of either kind."""

from typing import Any

from ...adapters.cores import usable_cores
from ...core.budget import Budget
from .evacuation.pricing import TripPricing
from .evacuation.travel import Travel
from .problem import Pricing
from .rescue import pricing


def NgRoutePricing(model: Any, cores: int | None, budget: Budget) -> Pricing:  # noqa: N802
    if model.trucks_meet:
        return pricing.NgRoutePricing(model.travel, budget)
    return TripPricing(Travel(model.task, budget), cores or usable_cores(), budget)
