"""A town in ticks of several turns and districts of several people, in which nothing takes longer."""

from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints
from ....domains.legs import FAR, Legs
from ..model import RoutingModel

_MOST_TICKS, _MOST_DISTRICTS = 600, 128


class CoarseTown(NamedTuple):
    """A drive between two of its people takes at least the gap between their districts, and an approach."""

    legs: Legs
    tick: int  # in turns
    people: Ints  # they are numbered afresh
    last_ticks: Ints  # by person
    approaches: Ints  # by person: at least one tick
    districts: Ints  # by person
    gaps: Ints  # by district and district

    @staticmethod
    def of(model: RoutingModel, horizon: int | None, until: int) -> "CoarseTown":
        """It has the pickups up to this turn, and leaves out whoever is within a tick of another stop."""
        tick, shortest = until // _MOST_TICKS + 1, model.legs.shortest
        drives = np.minimum(shortest[: len(model.people), : len(model.people)], FAR)
        np.fill_diagonal(drives, FAR)
        is_kept = ~model.out_of_reach(horizon)
        is_kept &= shortest[: len(drives), model.shelters].min(axis=1, initial=FAR) >= tick
        for person in np.flatnonzero(drives.min(axis=0, initial=FAR) < tick).tolist():
            is_kept[person] &= drives[is_kept, person].min(initial=FAR) >= tick
        people = np.flatnonzero(is_kept)
        drives = drives[np.ix_(people, people)]
        approaches = drives.min(axis=0, initial=FAR) // tick
        beyond = np.where(drives < FAR, drives // tick - approaches, FAR)
        districts = _districts(np.minimum(beyond, beyond.T))
        gaps = np.full((districts.max(initial=-1) + 1,) * 2, FAR)
        np.minimum.at(gaps, np.ix_(districts, districts), beyond)
        last_ticks = np.minimum(model.latest(horizon)[people], until) // tick
        return CoarseTown(model.legs, tick, people, last_ticks, approaches, districts, gaps)


def _districts(apart: Ints) -> Ints:
    """Around centres, each the person who is furthest from those before."""
    districts, distances = np.zeros(len(apart), np.int64), np.full(len(apart), 2 * FAR)
    for district in range(min(len(apart), _MOST_DISTRICTS)):
        centre = distances.argmax()
        own = np.where(np.arange(len(apart)) == centre, -1, apart[centre])
        districts[own < distances], distances = district, np.minimum(distances, own)
    return districts
