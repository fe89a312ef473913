"""How to get an optional dependency, with or without a clone."""

from ..core.errors import ScenarioError

REQUIREMENTS = {"cluster": "dask[distributed]>=2024.8", "geo": "rasterio>=1.4"}  # as in pyproject.toml


def missing_extra(need: str, extra: str) -> ScenarioError:
    return ScenarioError(
        f'{need}; run: pip install "{REQUIREMENTS[extra]}" (or, in a clone: pip install ".[{extra}]")'
    )
