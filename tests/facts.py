"""Holds a message to its facts, and leaves its wording free.

Facts are written in the order that the message gives them, with " … " for the words between:
"turn 1 … truck 2 … (0, 1)". They must stand on one line, and "turn 1" is not found in "turn 12".
"""

import re


def pattern_of(facts):
    """For the `match` of `pytest.raises`."""
    return ".*".join(map(_with_whole_numbers, facts.split(" … ")))


def states(message, facts):
    return re.search(pattern_of(facts), message) is not None


def _with_whole_numbers(fact):
    before = r"(?<!\d)(?<!\d\.)" if fact[0].isdigit() else ""
    after = r"(?!\.?\d)" if fact[-1].isdigit() else ""
    return before + re.escape(fact) + after
