"""What can go wrong: bad input, an illegal plan, a faulty solver."""


class ScenarioError(ValueError):
    """Bad input: a scenario, a plan or an option. The message says where and why."""


class IllegalPlanError(Exception):
    """A referee's finding. The message names the first rule that the plan breaks."""


class FieldError(ScenarioError):
    """A fault in one value of a scenario. The reader turns `place` into a line of the file."""

    def __init__(self, message: str, place: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.place = place  # keys and positions, from the top of the document


class SolverError(RuntimeError):
    """A solver crashed, or the referee rejected its answer. This is a fault in the program."""


class BrokenConstraintError(IllegalPlanError):
    """The first rule that the plan breaks is a constraint."""

    def __init__(self, name: str, turn: int, why: str) -> None:
        super().__init__(name, turn, why)
        self.name, self.turn, self.why = name, turn, why

    def __str__(self) -> str:
        return f"turn {self.turn}: the constraint {self.name} is broken" + (self.why and f": {self.why}")
