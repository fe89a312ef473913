"""Says in words why a goal cannot be reached. The solvers find that out by their own arguments."""

from itertools import combinations

from .rules import SPACE, ConvoyProblem


def explain_no_plan(problem: ConvoyProblem, horizon: int | None = None) -> str | None:
    """None if the goal can be reached."""
    trucks = [truck for truck in problem.start if truck != SPACE]
    place = problem.goal.index
    reversed_pairs = [(one, other) for one, other in combinations(trucks, 2) if place(one) > place(other)]
    if 1 not in (problem.height, problem.width):
        return _wrong_parity(problem, len(reversed_pairs))
    if not reversed_pairs:
        return None
    one, other = reversed_pairs[0]
    return (
        f"the goal cannot be reached: trucks cannot pass each other in a single "
        f"{'row' if problem.height == 1 else 'column'}, and truck {one} comes before truck {other} "
        "at the start but after it in the goal"
    )


def _wrong_parity(problem: ConvoyProblem, pairs: int) -> str | None:
    counted = (
        f"the goal cannot be reached, by parity: read row by row, {pairs} "
        f"{'pair of trucks is' if pairs == 1 else 'pairs of trucks are'} in the opposite order to the goal's"
    )
    if problem.width % 2:
        rule = "With an odd number of columns a move changes that count by an even number"
        return f"{counted}. {rule}, so it stays odd and never reaches 0" if pairs % 2 else None
    rows = abs(problem.start.index(SPACE) // problem.width - problem.goal.index(SPACE) // problem.width)
    if (pairs + rows) % 2 == 0:
        return None
    return (
        f"{counted}, and the open space is {rows} row{'' if rows == 1 else 's'} from its goal row. "
        f"With an even number of columns a move changes the sum of the two, {pairs + rows}, "
        "by an even number, so it stays odd and never reaches 0"
    )
