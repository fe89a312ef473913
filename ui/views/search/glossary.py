"""What a search's page says of its kind and its heuristics, whatever the run."""

from ....core.scenario import Scenario
from ....core.searches import SearchRun

_ESTIMATES = {
    "zero": "nothing: h is always 0, so A* takes the cheapest node so far, as Dijkstra's algorithm does",
    "nearest": "the distress to come if the nearest truck drove straight to each person, as though it could "
    "fetch them all at once",
    "tours": "the losses, distress and turns to come, by sharing out the people and planning each truck's "
    "whole tour, as though trucks could drive through one another",
    "misplaced": "the moves to come as one for each truck that is not on its own cell, however far away",
    "manhattan": "the moves to come as the rows and columns between each truck and its own cell, as though "
    "no truck were in another's way",
    "linear-conflict": "the moves to come as the rows and columns between each truck and its own cell, plus "
    "two for each truck that must leave its own row or column to let others pass",
    "terrain": "the cost to come from the distance and the height to the goal, as though the ground between "
    "had the kindest slopes and no obstacles",
}
_STEPS = {
    "rescue": "a whole turn of every truck",
    "convoy": "one truck's move into the open space",
    "route": "one cell",
}
_TIES = {
    "rescue": "fewer turns, then the greater g",
    "convoy": "the greater g",
    "route": "fewer steps walked, then the greater g",
}
_ROUTE_COSTS = {"m": "slope-weighted distance in metres", "s": "walking time in seconds"}


def about(scenario: Scenario, run: SearchRun) -> str:
    """What the heuristic estimates, and what a step is with it."""
    estimate = (
        "Your own heuristic: the page sees only its numbers, and cannot promise that they are never too high"
        if run.is_own
        else f"It estimates {_ESTIMATES[run.heuristic]}"
    )
    step = _STEPS[scenario.kind]
    if run.log.estimates_turns:
        step = (
            f"one truck's move, {'not' if run.log.is_by_truck else 'which for a lone truck is'} a whole turn"
        )
    return f"{estimate}. A step looks ahead by {step}." if run.log.nodes else f"{estimate}."


def rule(scenario: Scenario, has_losses: bool) -> str:
    """The least that a reader needs."""
    first = (
        "the least lost (people left behind, by priority), and only then the least f"
        if has_losses
        else "the least f"
    )
    return (
        f"g is the {_cost(scenario)} so far, h the heuristic's estimate of the rest, and f = g + h. "
        f"A* always takes the open node with {first}."
    )


def terms(scenario: Scenario, has_losses: bool) -> list[tuple[str, str]]:
    kind = scenario.kind
    distress = " People build up distress for each turn that they wait." * (kind == "rescue")
    found = [
        ("node", "A state, with one way to it from the start. It is open until A* takes it, or it is "
         "bettered by a cheaper way to the same state."),
        ("expand", "To take a node and open its children. A* stops when it takes a goal."),
        ("g", f"The {_cost(scenario)} from the start to this node.{distress}"),
        ("h", "The heuristic's estimate of the rest. If it is never too high, it is admissible, and the "
         "first goal that A* takes is a best one."),
        ("f", f"g + h, an estimate of the best plan through this node. Ties go to {_TIES[kind]}, then the "
         "older node."),
    ]  # fmt: skip
    if has_losses:
        found.append((
            "lost",
            "The priorities of the people left behind, summed: so far, and as far as the heuristic foresees. "
            "It ranks before f, as no distress outweighs a loss. Whoever is left counts for no distress, so "
            "g can fall and h be negative. An h of ∞ sees no way on without another loss.",
        ))  # fmt: skip
    if kind == "rescue":
        found.append(("turns", "The turns so far, plus those to come if the heuristic estimates them."))
    return found


def _cost(scenario: Scenario) -> str:
    if scenario.kind == "route":
        return _ROUTE_COSTS[scenario.problem.costs.unit]
    return "distress" if scenario.kind == "rescue" else "number of moves"
