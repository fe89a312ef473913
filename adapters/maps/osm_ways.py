"""Undoes what GDAL makes up, in silence, of the ways in OpenStreetMap's XML."""

from itertools import groupby
from pathlib import Path
from xml.parsers import expat

import numpy as np
import shapely
from numpy.typing import NDArray

from ...core.errors import ScenarioError

_WAYS_IN_A_BATCH = 75_000  # GDAL then looks up their nodes, and drops the ways whose nodes come later
_NODES_IN_A_BATCH = 1_000_000


def mend(file: Path, shapes: NDArray[np.object_], ids: list[str]) -> None:
    """GDAL keeps a way that an editor has deleted, and draws straight across where an extract cut one."""
    nodes, ways = _listed(file)
    for at, way in enumerate(ids):
        if nodes.issuperset(refs := ways.get(way, [""])):
            continue
        points = iter(shapely.get_coordinates(shapes[at]).tolist())
        runs = [list(run) for is_there, run in groupby(refs, nodes.__contains__) if is_there]
        pieces = [[point for _, point in zip(run, points, strict=False)] for run in runs]
        shapes[at] = shapely.MultiLineString([piece for piece in pieces if len(piece) > 1])


def _listed(file: Path) -> tuple[set[str], dict[str, list[str]]]:
    """The ids of the nodes, and those along each way that is not deleted."""
    nodes: set[str] = set()
    ways: dict[str, list[str]] = {}
    refs: list[str] = []
    passed = 0

    def note(element: str, about: dict[str, str]) -> None:
        nonlocal refs, passed
        if element == "nd":
            refs.append(about.get("ref", ""))
            passed += 1
        elif element == "way":
            refs = []
            if about.get("action") != "delete" and about.get("visible") != "false":
                ways[about.get("id", "")] = refs
        elif element == "node":
            if len(ways) >= _WAYS_IN_A_BATCH or passed >= _NODES_IN_A_BATCH:
                raise ScenarioError(
                    "an extract this large must list nodes before ways; 'osmium sort' does that"
                )
            nodes.add(about.get("id", "?"))

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    try:
        with file.open("rb") as stream:
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        raise ScenarioError(f"cannot be read as an OpenStreetMap extract: {error}") from None
    return nodes, ways
