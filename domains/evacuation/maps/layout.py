"""A town before any fire: its streets, cut wherever a truck stops."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ....adapters.kernel import Floats
from ....adapters.maps.files import is_layer
from ....adapters.maps.systems import Plane
from ....core.errors import FieldError
from ..keys import FileKeys
from ..listing import reading, require_few
from .graphml import read_graphml
from .lines import read_lines
from .network import Street
from .snapping import Entries, Snapped, Snapper


class Layout(NamedTuple):
    plane: Plane
    streets: list[Street]
    places: Mapping[str, Floats]  # each end of a street, on the plane
    snapped: list[Snapped]  # the groups, then the trucks, then the shelters
    notes: list[str]  # what was left out or assumed


def lay_out(
    roads: FileKeys,
    folder: Path,
    groups: Entries,
    trucks: Entries,
    shelters: Entries,
    *,
    speeds: Mapping[str, float],
    snap_limit: float,
) -> Layout:
    with reading("roads", roads, folder) as file:
        network = (read_lines if is_layer(file) else read_graphml)(file, roads, speeds)
        require_few("roads", len(network.streets))
    if unknown := network.unknown_classes:
        raise FieldError(f"'speeds': no road has the highway {unknown[0]!r}", ("speeds", unknown[0]))
    if not network.plane.is_on_the_globe and roads.crs is None:
        network.notes.append(f"{roads.file} has no CRS, so its coordinates are read as metres")
    snapper = Snapper(network, snap_limit)
    snapped = snapper.snap(groups, trucks, shelters)
    notes = [*network.notes, *snapper.notes(snapped)]
    return Layout(network.plane, snapper.cut_streets(), snapper.places, snapped, notes)
