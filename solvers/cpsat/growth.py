"""The horizons that `whole-model` tries. They change how long its proof takes, and never its answer."""

import math

from ...core.budget import OutOfBudgetError
from ...core.claims import Options


def next_horizon(horizon: int, options: Options, usual: int) -> int:
    """The user's growth, rounded up, or else the `usual` next one."""
    if options.one_model:
        raise OutOfBudgetError("only one model was asked for")
    if options.horizon_growth is None:
        return usual
    return max(horizon + 1, math.ceil(round(horizon * options.horizon_growth, 9)))  # 10 * 1.1 is 11
