"""`python -m emberplan.astar.warm_up` fills Numba's cache, so that no later solve waits for a compile."""

from ..problems.budget import Budget
from ..problems.claims import Options
from ..problems.rescue.rules import RescueProblem
from . import rescue
from .kernel import Kernel

# The trucks meet at the gate, so every kernel runs.
_JAM = RescueProblem(("TFP.", "..P.", "TFPP"))


def warm_up() -> None:
    Kernel.interpreted_seconds_left = 0.0
    rescue.solve(_JAM, Options(), Budget())


if __name__ == "__main__":
    warm_up()
