"""From a typed plan's steps to each truck's letters. Where it reads several ways, the legal one counts."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....core.errors import IllegalPlanError, ScenarioError
from ..referee import exits_in_words, require_legal_moves, score
from ..rulebook import Rulebook
from ..rules import MOVES, Cell, Plan, spell_moves
from .grammar import BLANK, OUT, Step
from .layouts import BY_TURN, Groups, layouts


def plan_of(rules: Rulebook, steps: list[Step], origin: int | None) -> Plan:
    """Readings that begin on the starts rule out the others. Legal ones that score alike count as one."""
    has_cells = any(step.cell not in (None, OUT) for step in steps)
    every = {
        layout + f" from {base}" * has_cells: _Reading(rules, layout, groups, base)
        for layout, groups in layouts(steps, len(rules.problem.trucks)).items()
        for base in ((0, 1) if has_cells else (origin or 0,))
    }
    likely = {name: reading for name, reading in every.items() if reading.lists_starts} or every
    readings = {name: reading for name, reading in likely.items() if origin in (None, reading.origin)}
    if not readings:
        raise ScenarioError(f"its starts do not count from {origin}, as --origin says")
    if len(readings) == 1:
        return readings.popitem()[1].plan()
    legal, illegal, unreadable = {}, {}, []
    for name, reading in readings.items():
        try:
            plan = reading.plan()
            legal[score(rules.problem, plan)] = name, plan
        except IllegalPlanError as broken:
            illegal[str(broken)] = f"read {name}, {broken}"
        except ScenarioError as error:
            unreadable.append(error)
    if len(legal) > 1:
        names = " and ".join(name for name, _ in legal.values())
        raise ScenarioError(f"ambiguous: it is legal read {names}; give labels, the starts or --origin")
    if legal:
        return legal.popitem()[1][1]
    faults = illegal.values() if len(illegal) > 1 else illegal
    raise IllegalPlanError("; ".join(faults)) if illegal else unreadable[0]


class _Truck:
    def __init__(self, rules: Rulebook, start: Cell) -> None:
        self.rules, self.start, self.cell = rules, start, start
        self.letters: list[str] = []
        self.implied_exit = ""  # a plan of cells may leave it out

    def can_reach(self, cell: Cell | None) -> bool:
        if cell in (None, OUT) or self.cell == OUT:
            return cell == OUT and (self.cell == OUT or bool(self.rules.exit_letters(self.cell)))
        return cell in [(self.cell[0] + down, self.cell[1] + right) for down, right in MOVES.values()]

    def take(self, step: Step) -> None:
        if step.move == BLANK:
            raise step.line.error("a truck that is still on the map has no move; write W for a wait")
        letter = step.move or self._letter_to(step.cell or OUT)
        self.letters.append(letter)
        is_out = self.cell == OUT or letter in self.rules.exit_letters(self.cell)
        self.cell = OUT if is_out else (self.cell[0] + MOVES[letter][0], self.cell[1] + MOVES[letter][1])
        self.implied_exit = self.rules.exit_letters(self.cell)[:1] if step.cell else ""
        if step.cell not in (None, self.cell):
            raise step.line.error(f"{letter} leads to {'an exit' if is_out else self.cell} on this map")

    def _letter_to(self, cell: Cell) -> str:
        if cell == OUT and (exits := self.rules.exit_letters(self.cell)):
            return exits[0]
        if cell == OUT:
            where = exits_in_words(self.rules.problem)
            raise IllegalPlanError(f"ends on {self.cell}, but must exit, and {where}")
        if self.cell == OUT:
            raise IllegalPlanError(f"is on {cell} after its exit, but a truck never returns")
        if not self.can_reach(cell):
            raise IllegalPlanError(f"jumps from {self.cell} to {cell}, but a move is one cell")
        return spell_moves([self.cell, cell], "")


class _Reading:
    """One layout and one origin. Trucks are alike, so cells may list them in any order."""

    def __init__(self, rules: Rulebook, layout: str, groups: Groups, origin: int) -> None:
        self.rules, self.origin, self._by_turn = rules, origin, layout == BY_TURN
        self._has_letters = any(step.move in MOVES for group in groups for step in group)
        keeps_blanks = self._by_turn and self._has_letters
        groups = [
            [self._placed(step) for step in group if keeps_blanks or step.move != BLANK] for group in groups
        ]
        # A track that has ended holds its place with a step that does nothing.
        self._turns = groups if self._by_turn else [*map(list, zip_longest(*groups, fillvalue=Step()))]
        firsts = [step.cell for step in self._turns[0] if step.cell and not step.move]
        self.lists_starts = sorted(firsts) == sorted(rules.problem.trucks)
        self._trucks = [_Truck(rules, at) for at in (firsts if self.lists_starts else rules.problem.trucks)]

    def plan(self) -> Plan:
        if not self._has_letters:
            self._begin(self._turns[0])
        for steps in self._turns[self.lists_starts :]:
            for truck, step in self._dealt(steps):
                if step != Step() and not (truck.cell == OUT and self._holds_a_place(step)):
                    self._take(truck, step)
        return self._letters()

    def _begin(self, first: list[Step]) -> None:
        """The first cells tell whose tracks they are."""
        if self.lists_starts and first[0].turn == 1 and "turn" in first[0].line.text:
            raise first[0].line.error("this may be the start or a wait; call the start turn 0")
        seated = _seated(self._trucks, first)
        if any(at.cell and not truck.can_reach(at.cell) for truck, at in zip(seated, first, strict=False)):
            raise ScenarioError("the first cells, row first, are neither the starts nor beside them")
        if not self._by_turn:
            self._trucks = seated

    def _holds_a_place(self, step: Step) -> bool:
        """For a truck that is out. A wait does so only where turns are listed."""
        if step.move == "W":
            return self._by_turn or step.turn is not None
        return step.move == BLANK or (step.cell == OUT and not step.move)

    def _dealt(self, steps: list[Step]) -> Iterator[tuple[_Truck, Step]]:
        """Whose each step of a turn is. A truck that is out may be left out."""
        trucks, line = self._trucks, steps[0].line
        if self._by_turn and not self._has_letters:
            steps = [step for step in steps if step.cell != OUT]
            steps += [Step(cell=OUT)] * (len(trucks) - len(steps))
            trucks = _seated(trucks, steps)
        elif len(steps) != len(trucks):
            trucks = [truck for truck in trucks if truck.cell != OUT]
            steps = [step for step in steps if step.move != BLANK]
        if len(steps) != len(trucks):
            raise line.error(f"as a turn, this has {len(steps)} step(s) for {len(trucks)} truck(s)")
        return zip(trucks, steps, strict=True)

    def _take(self, truck: _Truck, step: Step) -> None:
        try:
            truck.take(step)
        except IllegalPlanError as fault:
            problem, turn = self.rules.problem, len(truck.letters) + 1
            require_legal_moves(problem, self._letters(), before_turn=turn)  # an earlier fault goes first
            number = problem.trucks.index(truck.start) + 1
            raise IllegalPlanError(f"turn {turn}: truck {number} {fault}") from None

    def _letters(self) -> Plan:
        by_start = {truck.start: "".join(truck.letters) + truck.implied_exit for truck in self._trucks}
        return tuple(by_start[start] for start in self.rules.problem.trucks)

    def _placed(self, step: Step) -> Step:
        """With its cell counted from 0. One just beyond an exit is out."""
        if step.cell is None or step.cell == OUT:
            return step
        problem, (row, column) = self.rules.problem, (number - self.origin for number in step.cell)
        edge = min(max(row, 0), problem.height - 1), min(max(column, 0), problem.width - 1)
        ways_out = (MOVES[letter] for letter in self.rules.exit_letters(edge))
        is_out = any(down * (row - edge[0]) + right * (column - edge[1]) == 1 for down, right in ways_out)
        return step._replace(cell=OUT if is_out else (row, column))


def _seated(trucks: Sequence[_Truck], steps: Sequence[Step]) -> list[_Truck]:
    """In the order of their steps, by a largest matching. Those that reach none fill the gaps."""
    seats: dict[int, _Truck] = {}

    def seat(truck: _Truck, tried: set[int]) -> bool:
        options = [at for at, step in enumerate(steps[: len(trucks)]) if truck.can_reach(step.cell)]
        for at in sorted(options, key=lambda at: at in seats):
            if at not in tried:
                tried.add(at)
                if at not in seats or seat(seats[at], tried):
                    seats[at] = truck
                    return True
        return False

    spare = [truck for truck in sorted(trucks, key=lambda truck: truck.cell != OUT) if not seat(truck, set())]
    return [seats.get(at) or spare.pop(0) for at in range(len(trucks))]
