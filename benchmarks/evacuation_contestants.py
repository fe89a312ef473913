"""Who runs the evacuation ladder. As for rescue, a peer is imported only when it is called."""

from climb import Contestant
from measure import Answer
from our_contestants import OURS

import emberplan
from emberplan.kinds import KINDS


def highs(path: str, seconds: float) -> Answer:
    from evacuation_baselines.highs_flow import solve

    return solve(emberplan.load(path), seconds)


def routing(path: str, seconds: float) -> Answer:
    from evacuation_baselines.routing import solve

    return solve(emberplan.load(path), seconds)


def pyvrp(path: str, seconds: float) -> Answer:
    from evacuation_baselines.pyvrp_rounds import solve

    return solve(emberplan.load(path), seconds)


def read_and_compile(path: str) -> Answer:
    """From the raw files to the table of driving times."""
    from emberplan.core.budget import Budget
    from emberplan.domains.evacuation.compiler import compile_evacuation

    compile_evacuation(emberplan.load(path).problem).task.legs(Budget())
    return Answer("compiled")


PEERS = {
    "highs": Contestant("highs", highs),
    "routing": Contestant("routing", routing, never_gives_up=True),
    "pyvrp": Contestant("pyvrp", pyvrp, never_gives_up=True),
}
_METHODS = [method.name for method in KINDS["evacuation"].planning.methods]
CONTESTANTS = {name: OURS[name] for name in ("astar", "cpsat", *_METHODS)} | PEERS
