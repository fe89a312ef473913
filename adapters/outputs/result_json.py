"""A result as JSON, quickly even where the plan has millions of numbers."""

import json
from collections.abc import Sequence
from dataclasses import replace

from ...core.results import Result

_PIECE = 100_000  # numbers; their digits stay in the processor's cache


def result_as_json(result: Result) -> str:
    """The same text as `json.dumps(result.to_dict())`."""
    plan = result.plan
    if plan is None or len(plan) < _PIECE or type(plan[0]) is not int:
        return json.dumps(result.to_dict())
    before, _, after = json.dumps(replace(result, plan=None).to_dict()).partition('"plan": null')
    pieces = [_listed(plan[at : at + _PIECE]) for at in range(0, len(plan), _PIECE)]
    return "".join([before, '"plan": [', *pieces[:-1], pieces[-1].removesuffix(", "), "]", after])


def _listed(numbers: Sequence[int]) -> str:
    """Each with a comma and a space after it. The referee has seen that none is negative."""
    import numpy as np

    rest = np.fromiter(numbers, np.uint32, len(numbers))
    width = len(str(rest.max()))
    letters = np.empty((len(rest), width + 2), np.uint8)
    letters[:, width], letters[:, width + 1] = b", "
    for place in reversed(range(width)):
        tens = rest // 10
        letters[:, place] = (rest - tens * 10 + ord("0")) * ((rest > 0) | (place == width - 1))
        rest = tens
    return letters.tobytes().translate(None, b"\0").decode()
