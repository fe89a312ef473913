"""Our solvers and methods, for the ladders. Each is timed from a scenario's path to its answer."""

import subprocess
import sys

from climb import Contestant
from measure import Answer

import emberplan


def astar(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, solver="astar", time_limit=seconds))


def cpsat(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, solver="cpsat", time_limit=seconds))


def a_star(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, method="a-star", time_limit=seconds))


def branch_and_price(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, method="branch-and-price", time_limit=seconds))


def whole_model(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, method="whole-model", time_limit=seconds))


def staged(path: str, seconds: float) -> Answer:
    return _answer(emberplan.solve(path, method="staged", time_limit=seconds))


OURS = {
    contestant.name: contestant
    for contestant in (
        Contestant("astar", astar, never_gives_up=True),  # its gap on the top rungs is a result too
        Contestant("cpsat", cpsat),
        Contestant("a-star", a_star),
        Contestant("branch-and-price", branch_and_price, never_gives_up=True),
        Contestant("whole-model", whole_model),
        Contestant("staged", staged),
    )
}


def warm_up() -> None:
    """Fill the compile cache, so that no measured run pays for it."""
    subprocess.run([sys.executable, "-P", "-m", "emberplan.warm_up"], check=True)


def _answer(result: emberplan.Result) -> Answer:
    proves = "lost, distress and length" if result.kind == "evacuation" else "distress and length"
    proved = proves if result.status is emberplan.Status.OPTIMAL else ""
    found = (result.cost, result.length, result.lower_bound, result.expanded, result.reason or "")
    return Answer(result.status.value, proved, *found, lost=result.lost or 0, lost_bound=result.lost_bound)
