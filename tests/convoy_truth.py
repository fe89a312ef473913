"""Truck sorting by breadth-first search, with nothing of the product's."""

from functools import cache


@cache
def distances(width, goal):
    """The fewest moves from each board that can reach the goal."""
    found, queue = {goal: 0}, [goal]
    for board in queue:
        space = board.index(0)
        beside = [cell for cell in (space - 1, space + 1) if cell // width == space // width]
        for cell in (*beside, space - width, space + width):
            if 0 <= cell < len(board):
                after = list(board)
                after[space], after[cell] = board[cell], 0
                if (after := tuple(after)) not in found:
                    found[after] = found[board] + 1
                    queue.append(after)
    return found
