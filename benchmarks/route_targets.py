"""Time routes from corner to corner, beside scikit-image and SciPy. Exits 1 if a target is missed."""

import argparse
import sys
import tempfile
from itertools import product

from measure import run_function
from report import machine, markdown_table
from route_contestants import astar, mcp_geometric, scipy_dijkstra, write_scenario

MOST_MEGABYTES = 600
LEAST_SPEED_UP = 2
COST_TOLERANCE = 0.002


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1024, 4096])
    parser.add_argument("--families", nargs="+", default=["plains", "mountains"])
    options = parser.parse_args(arguments)
    rows, misses = [], []
    for size, family in product(options.sizes, options.families):
        with tempfile.TemporaryDirectory() as folder:
            run_function(write_scenario, folder, family, size, kill_after=600)
            runs = [
                run_function(each, folder, kill_after=600) for each in (astar, mcp_geometric, scipy_dijkstra)
            ]
        ours, _, scipy = runs
        seconds = [float(run.answer.note) for run in runs]
        cells = [f"{time:.2f} s, {run.peak_mb:,.0f} MB" for time, run in zip(seconds, runs, strict=True)]
        rows.append([f"{family}, {size} x {size}", *cells, f"{ours.answer.nodes / size**2:.0%}"])
        targets = {
            "SciPy's cost": abs(ours.answer.cost - scipy.answer.cost) < COST_TOLERANCE,
            "the speed": LEAST_SPEED_UP * seconds[0] <= min(seconds[1:]),
            "the memory": ours.peak_mb < MOST_MEGABYTES,
        }
        misses += [f"missed on {rows[-1][0]}: {target}" for target, is_met in targets.items() if not is_met]
    print(machine(["emberplan", "scikit-image", "scipy"]), end="\n\n")
    print(markdown_table(["Ground", "A*", "MCP_Geometric", "SciPy", "Cells that A* expands"], rows))
    print("\n".join(misses) or "every target is met")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
