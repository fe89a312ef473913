"""A town before any fire: its streets, cut wherever a truck stops."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ....adapters.kernel import Floats
from ....adapters.maps.systems import Plane
from ....core.errors import FieldError
from ..keys import FileKeys, PlaceKeys
from ..listing import Entry, reading
from .network import Street, read_network
from .snapping import Snapped, Snapper
from .tags import TagReader

Entries = Sequence[Entry[PlaceKeys]]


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
    tags = TagReader(speeds)
    with reading("roads", roads, folder) as file:
        network = read_network(file, roads, tags)
    if unknown := tags.unknown_classes():
        raise FieldError(f"'speeds': no road has the highway {unknown[0]!r}", ("speeds", unknown[0]))
    snapper = Snapper(network, snap_limit)
    snapped = [snapper.snap(entry) for entry in (*groups, *trucks, *shelters)]
    return Layout(network.plane, snapper.cut_streets(), snapper.places, snapped, network.warnings)
