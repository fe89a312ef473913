"""One legal plan for a map, found greedily. Rules that are drawn to let it through leave the map solvable."""

from dataclasses import dataclass, field

from ..rulebook import Rulebook
from ..rules import Cell, RescueProblem


@dataclass
class Witness:
    last_visits: dict[Cell, int] = field(default_factory=dict)  # the last turn that a truck ends on each cell
    pickups: dict[Cell, int] = field(default_factory=dict)
    length: int = 0


def drive_greedily(problem: RescueProblem, *, fetches: bool) -> Witness:
    """All trucks head for whoever is nearest and then out, and none follows another.

    They descend the same distances, so the foremost can always move.
    """
    rules, witness = Rulebook(problem), Witness(dict.fromkeys(problem.trucks, 0))
    beside = {cell: list(rules.neighbours(cell)) for letter in "TP." for cell in problem.cells_with(letter)}
    exits = {cell for cell in beside if rules.exit_letters(cell)}
    trucks, waiting = set(problem.trucks), set(problem.people if fetches else ())
    distances: dict[Cell, int] = {}
    while trucks:
        distances = distances or _distances(beside, waiting or exits, trucks)
        witness.length += 1
        taken = set(trucks)
        for truck in sorted(trucks):
            nearer = [cell for cell in beside[truck] if distances.get(cell, len(beside)) < distances[truck]]
            free = [cell for cell in nearer if cell not in taken][:1]
            if free or not distances[truck]:
                trucks.remove(truck)
                trucks.update(free)
                taken.update(free)
        witness.last_visits |= dict.fromkeys(trucks, witness.length)
        if met := waiting & trucks:
            witness.pickups |= dict.fromkeys(met, witness.length)
            waiting, distances = waiting - met, {}
    return witness


def _distances(beside: dict[Cell, list[Cell]], targets: set[Cell], trucks: set[Cell]) -> dict[Cell, int]:
    """Breadth-first search, until it has met every truck."""
    distances, queue, unmet = dict.fromkeys(targets, 0), sorted(targets), trucks - targets
    for cell in queue:
        if not unmet:
            break
        for near in beside[cell]:
            if near not in distances:
                distances[near] = distances[cell] + 1
                queue.append(near)
                unmet.discard(near)
    return distances
