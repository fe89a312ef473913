"""Writes GeoJSON's features as the layers of a GeoPackage. It needs the extra `geo`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyogrio.errors
import pyogrio.raw
import shapely
from numpy.typing import NDArray
from shapely.geometry import shape

from ...core.errors import ScenarioError
from .output_kinds import LAYER_DESCRIPTION
from .result_files import write_bytes

Feature = Mapping[str, Any]


def write_geopackage(file: Path, layers: Mapping[str, Sequence[Feature]]) -> None:
    """GDAL would add to a file that is there, so it gets a scratch one."""
    with TemporaryDirectory(prefix="emberplan-") as folder:
        scratch = Path(folder, "layers.gpkg")
        try:
            for name, features in layers.items():
                _add_layer(scratch, name, features)
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise ScenarioError(f"{file}: cannot be written: {error}") from None
        write_bytes(file, scratch.read_bytes())


def _add_layer(file: Path, name: str, features: Sequence[Feature]) -> None:
    shapes = [shape(feature["geometry"]) for feature in features]
    kind = max((one.geom_type for one in shapes), key=len)  # a Multi, if there is one
    fields = list(dict.fromkeys(key for feature in features for key in feature["properties"]))
    columns = [[feature["properties"].get(field) for feature in features] for field in fields]
    pyogrio.raw.write(
        str(file),
        shapely.to_wkb(shapes),
        [_typed(column) for column in columns],
        fields,
        field_mask=[np.array([value is None for value in column]) for column in columns],
        layer=name,
        driver="GPKG",
        geometry_type=kind,
        promote_to_multi=kind.startswith("Multi"),
        crs="EPSG:4326",
        dataset_options={"VERSION": "1.2"},  # older programs warn of later ones
        layer_options={"DESCRIPTION": LAYER_DESCRIPTION},
    )


def _typed(column: list[Any]) -> NDArray[Any]:
    given = [value for value in column if value is not None]
    if given and not isinstance(given[0], str):
        return np.array([value or 0 for value in column], np.array(given).dtype)
    # GDAL ends a text at a null, and takes only valid UTF-8.
    texts = [text and text.replace("\0", " ").encode(errors="backslashreplace").decode() for text in column]
    return np.array(texts, object)
