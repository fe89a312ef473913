"""Long sweeps run whole among the slow tests, and a slice of each among the quick ones."""

import pytest


def quick_slice(values, every):
    """Parameters for `parametrize`, of which the first and one in `every` after it are not marked slow."""
    return [
        pytest.param(value, marks=pytest.mark.slow if at % every else ()) for at, value in enumerate(values)
    ]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)
