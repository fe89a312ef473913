"""What A* writes down as it runs: the nodes that it made, and the order in which it took them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Worth(NamedTuple):
    """A node's costs in the kind's unit. Rescue ranks by `f_lost`, then `f`, then `f_turns`."""

    g: float
    h: float
    f: float
    f_lost: int | None = None
    f_turns: float | None = None


class Node(NamedTuple):
    """An entry of the open list, numbered from 0. A cheaper way to a state is a new node."""

    state: Any
    parent: int | None
    worth: Worth
    replaces: int | None  # the dearer node of this state, if that was still open


class Choice(NamedTuple):
    """The open list at the moment when its first node is taken."""

    head: tuple[int, ...]  # its first few nodes, in order
    open: int
    made: int  # the nodes so far; the children of this one come next


@dataclass
class SearchLog:
    """What a solver fills in, if its options hold one."""

    nodes: list[Node] = field(default_factory=list)
    expansions: list[Choice] = field(default_factory=list)
    goal: Choice | None = None
    is_truncated: bool = False
    estimates_turns: bool = False  # a rescue's heuristic gave three numbers

    @property
    def is_by_truck(self) -> bool:
        """Whether a step is less than a whole turn."""
        return self.estimates_turns and bool(self.nodes) and len(self.nodes[0].state.to_move) > 1

    def path_to(self, node: int | None) -> list[int]:
        """From this node back to the start."""
        path = []
        while node is not None:
            path.append(node)
            node = self.nodes[node].parent
        return path
