"""How to get an optional dependency, with or without a clone."""

from ..core.errors import ScenarioError

REQUIREMENTS = {  # as in pyproject.toml
    "cluster": ("dask[distributed]>=2024.8",),
    "geo": ("rasterio>=1.4", "networkx>=3.2", "pyogrio>=0.10", "pyproj>=3.6", "shapely>=2.1"),
}


def missing_extra(need: str, extra: str) -> ScenarioError:
    packages = " ".join(f'"{each}"' for each in REQUIREMENTS[extra])
    return ScenarioError(f'{need}; run: pip install {packages} (or, in a clone: pip install ".[{extra}]")')
