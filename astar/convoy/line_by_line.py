"""A legal plan for any compound whose goal can be reached, as a person would find one. It is not short."""

from ...domains.convoy.rules import SPACE, ConvoyProblem, Plan
from .boards import moved


class LineByLine:
    """Sorts an outer row or column, locks it, and goes on with the smaller compound."""

    def __init__(self, problem: ConvoyProblem) -> None:
        self._problem = problem
        self._board = problem.start
        self._unlocked = set(range(len(problem.start)))
        self._moves: list[int] = []
        self.expanded = 0

    def plan(self) -> Plan:
        problem = self._problem
        home_of_space = problem.goal.index(SPACE)
        lines = list(problem.rows_of(tuple(range(len(problem.goal)))))
        while min(len(lines), len(lines[0])) > 1 and len(self._unlocked) > 4:
            if len(lines) < len(lines[0]):
                lines = list(zip(*lines, strict=True))
            line = lines.pop(-1 if home_of_space in lines[0] else 0)
            for cell in line[:-2]:
                self._fill((cell,))
            self._fill(line[-2:])  # the last truck cannot get in once the one before it is locked
        self._fill(tuple(sorted(self._unlocked)))
        return tuple(self._moves)

    def _fill(self, cells: tuple[int, ...]) -> None:
        """Bring these cells their trucks, by breadth-first search over where those and the space are."""
        trucks = [self._problem.goal[cell] for cell in cells]
        start = (self._board.index(SPACE), tuple(map(self._board.index, trucks)))
        came_from, queue = {start: start}, [start]
        for state in queue:
            space, places = state
            if places == cells:
                break
            self.expanded += 1
            for cell in self._unlocked.intersection(self._problem.neighbours[space]):
                swapped = {cell: space, space: cell}
                successor = (cell, tuple(swapped.get(place, place) for place in places))
                if successor not in came_from:
                    came_from[successor] = state
                    queue.append(successor)
        spaces = []
        while state != start:
            spaces.append(state[0])
            state = came_from[state]
        for cell in reversed(spaces):
            self._moves.append(self._board[cell])
            self._board = moved(self._board, self._board[cell])
        self._unlocked -= set(cells)
