"""Keeps a generated batch free of duplicates, and changes as few of its scenarios as it can."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from ...core.errors import ScenarioError

_LOOK_AHEAD = 200
_USUAL_TRIES = 200
_TRIES_PER_SCENARIO = 30  # made so far, since the last few of a small family are the hardest to hit
_MOST_TRIES = 20_000


def distinct_draws(
    draw: Callable[[int, int], Any], text_of: Callable[[Any], str], count: int
) -> Iterator[Any]:
    """`draw` takes a number from 1 and an attempt from 0. No choice made here depends on `count`."""
    seen: set[bytes] = set()

    def key_of(problem: Any) -> bytes:
        return hashlib.sha256(text_of(problem).encode()).digest()

    @cache
    def first_key(number: int) -> bytes | None:
        with suppress(ScenarioError):
            return key_of(draw(number, 0))
        return None

    def draw_again(number: int) -> Any:
        """Best is one that no later number draws for itself, and next the one that is drawn last."""
        due = {first_key(later): later for later in range(number + _LOOK_AHEAD, number, -1)}
        spares: dict[int, Any] = {}
        for attempt in range(1, min(_USUAL_TRIES + _TRIES_PER_SCENARIO * number, _MOST_TRIES)):
            with suppress(ScenarioError):
                if (key := key_of(problem := draw(number, attempt))) not in seen:
                    if key not in due:
                        return problem
                    spares[due[key]] = problem
            if spares and attempt >= _USUAL_TRIES:
                break
        if not spares:
            raise ScenarioError(
                f"there are too few distinct scenarios with these options: {len(seen):,} found, "
                f"not {count:,}; ask for fewer, or widen the options"
            )
        return spares[max(spares)]

    for number in range(1, count + 1):
        problem = draw(number, 0)
        if key_of(problem) in seen:
            problem = draw_again(number)
        seen.add(key_of(problem))
        yield problem
