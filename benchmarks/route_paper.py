"""Repeats the experiment of Abreu and Mendes: A*, greedy search and annealing on plains and mountains."""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import emberplan

SOLVERS = ("astar", "greedy", "annealing")
SCENARIO = """\
kind: route
terrain: {{generate: {family}, seed: {seed}, size: {side}}}
start: {{row: 0, col: 0}}
goal: {{row: {last}, col: {goal_column}}}
cost_model: {model}
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--side", type=int, default=128)
    parser.add_argument("--cost-model", default="slope", choices=("slope", "tobler", "crew"))
    parser.add_argument("--solvers", nargs="+", default=SOLVERS, choices=(*SOLVERS, "cpsat"))
    arguments = parser.parse_args()
    print(
        "| Ground | Solver | Routes | Mean excess | Worst excess | Median seconds | Median nodes or moves |"
    )
    print("|---|---|---|---|---|---|---|")
    for family in ("plains", "mountains"):
        measured = measure(family, arguments.seeds, arguments.side, arguments.cost_model, arguments.solvers)
        for solver, runs in measured.items():
            excess, seconds, work = zip(*runs, strict=True)
            print(
                f"| {family} | {solver} | {len(runs)} | {statistics.mean(excess):.2%} | {max(excess):.2%} "
                f"| {statistics.median(seconds):.3f} | {statistics.median(work):,.0f} |"
            )
    return 0


def measure(
    family: str, seeds: int, side: int, model: str, solvers: Sequence[str]
) -> dict[str, list[tuple[float, float, int]]]:
    """For each solver and each seed that has a route: cost above the optimum, seconds, and nodes or moves."""
    runs = defaultdict(list)
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "trip.yaml")
            # The goal moves along the far edge, as an exact diagonal would flatter greedy search.
            column = (side - 1) * (seed + 1) // seeds
            settings = {"family": family, "seed": seed, "side": side, "model": model}
            file.write_text(SCENARIO.format(**settings, last=side - 1, goal_column=column))
            scenario = emberplan.load(file)
        optimum = emberplan.solve(scenario, time_limit=None).cost  # this also warms A* up
        if not optimum:
            print(f"{family}, seed {seed}: there is no route", file=sys.stderr)
            continue
        for solver in solvers:
            result = emberplan.solve(scenario, solver=solver, time_limit=None)
            if result.cost is None or result.cost < optimum:
                sys.exit(f"{family}, seed {seed}: {solver} gives {result.cost}, but A* proved {optimum}")
            work = result.steps or result.expanded or 0
            runs[solver].append((float(result.cost / optimum - 1), result.seconds, work))
    return runs


if __name__ == "__main__":
    sys.exit(main())
