"""Who runs the rescue benchmarks. Each is timed from a scenario's path to its answer, imports included.

Every contestant is imported when called: its time should hold its own imports only, and highspy and
OR-Tools each bring a HiGHS library, which may not share a process.
"""

from climb import Contestant
from measure import Answer
from our_contestants import OURS
from outside_solvers import run_fast_downward, run_minizinc

import emberplan


def textbook(path: str, seconds: float) -> Answer:
    from rescue_baselines.textbook_astar import solve

    return solve(emberplan.load(path).problem, seconds)


def plain_cpsat(path: str, seconds: float) -> Answer:
    from rescue_baselines.plain_cpsat import solve

    return solve(emberplan.load(path).problem, seconds)


def highs(path: str, seconds: float) -> Answer:
    from rescue_baselines.highs_flow import solve

    return solve(emberplan.load(path).problem, seconds)


def highs_mps(path: str, seconds: float) -> Answer:
    from rescue_baselines.highs_export import solve

    return solve(emberplan.load(path), seconds)


def minizinc(path: str, seconds: float) -> Answer:
    from rescue_baselines.exported import solve

    return solve(path, seconds, ".mzn", run_minizinc)


def fast_downward(path: str, seconds: float) -> Answer:
    from rescue_baselines.exported import solve

    return solve(path, seconds, ".pddl", run_fast_downward)


CONTESTANTS = OURS | {
    "textbook": Contestant("textbook", textbook),
    "plain-cpsat": Contestant("plain-cpsat", plain_cpsat),
    "highs": Contestant("highs", highs),
    "highs-mps": Contestant("highs-mps", highs_mps),
    "minizinc": Contestant("minizinc", minizinc),
    "fast-downward": Contestant("fast-downward", fast_downward),
}
