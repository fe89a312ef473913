"""Rules out a goal at every length at once, which no model of a fixed length can."""

from ....domains.convoy.rules import SPACE, ConvoyProblem


def disproof(problem: ConvoyProblem) -> str | None:
    """In words, why no length can work. None claims nothing: the models then have to find a plan."""
    if 1 in (problem.height, problem.width):
        start, goal = ([truck for truck in each if truck != SPACE] for each in (problem.start, problem.goal))
        return "moves along a single line keep the trucks' order" if start != goal else None
    swaps = _swaps_to_goal(problem)
    steps = problem.distance(problem.start.index(SPACE), problem.goal.index(SPACE))
    if (swaps - steps) % 2 == 0:
        return None
    return (
        f"a move is one swap and one step of the open space, but the goal takes an {_parity(swaps)} "
        f"number of swaps and an {_parity(steps)} number of steps"
    )


def _swaps_to_goal(problem: ConvoyProblem) -> int:
    """Of any two cells' contents. Every other way to the goal differs from this by an even number."""
    board, swaps = list(problem.start), 0
    for cell, truck in enumerate(problem.goal):
        if (found := board.index(truck)) != cell:
            board[found], board[cell] = board[cell], truck
            swaps += 1
    return swaps


def _parity(number: int) -> str:
    return "odd" if number % 2 else "even"
