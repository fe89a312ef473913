"""Routes without their turns: all that is known is how long the trucks drive, together."""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr


def tours_last_at_most(model: CpModel, travel: Sequence[Sequence[int]], trucks: int, length: IntVar) -> None:
    """Everybody is fetched. `travel` is [stop][person or the way out], and the last stops are the starts.

    One circuit joins the tours: a truck's way out leads to the next truck's start.
    """
    people, longest = len(travel) - trucks, length.domain.max()
    arcs, turns = [], []
    for origin, row in enumerate(travel):
        for end in range(len(travel)):
            if end != origin and (drive := row[min(end, people)]) <= longest:
                arcs.append((origin, end, model.new_bool_var(f"arc_s{origin}_s{end}")))
                turns.append(drive)
    # A stop with no arc at all would be left out of the circuit.
    arcs += ((stop, stop, model.new_constant(0)) for stop in range(len(travel)))
    model.add_circuit(arcs)
    model.add(LinearExpr.weighted_sum([arc[2] for arc in arcs[: len(turns)]], turns) <= trucks * length)
