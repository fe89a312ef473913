"""Run `emberplan solve` on the largest evacuations allowed. Exits 1 if a target is missed.

Each whole command must give a plan, end within 10% and 3 s of its time limit, and stay within 2 GB.
The real towns are read from $EMBERPLAN_REFERENCE_DATA, and left out without it.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import report
from climb import kill_time
from evacuation_large_towns import REAL, TOWNS, write_town
from measure import above_zero, run_function, run_process
from our_contestants import warm_up

TARGET_MB = 2048
HEADER = [
    "Town",
    "Solver",
    "Status",
    "Seconds",
    "Peak MB",
    "Lost",
    "At least",
    "Distress",
    "At least",
    "Target",
]


def figures(path: str, solver: str, limit: float, more: list[str]) -> list[str | None]:
    command = [sys.executable, "-P", "-m", "emberplan", "solve", path, "--json", "--solver", solver]
    run = run_process([*command, "--time-limit", str(limit), *more], kill_time(limit))
    result = json.loads(run.output or '{"status": "no result"}')
    is_met = result.get("plan") and run.seconds <= 1.1 * limit + 3 and run.peak_mb <= TARGET_MB
    found = (result.get(key) for key in ("lost", "lost_bound", "cost", "lower_bound"))
    return [
        result["status"],
        f"{run.seconds:.1f}",
        f"{run.peak_mb:.0f}",
        *(None if figure is None else f"{figure:,.0f}" for figure in found),
        "met" if is_met else "MISSED",
    ]


def main(arguments: list[str] | None = None) -> int:
    has_real = "EMBERPLAN_REFERENCE_DATA" in os.environ
    names = [name for name, town in TOWNS.items() if has_real or town.roads not in REAL]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--towns", nargs="+", choices=names, default=names)
    parser.add_argument("--solvers", nargs="+", choices=["astar", "cpsat"], default=["astar", "cpsat"])
    parser.add_argument("--time-limit", type=above_zero(float), default=60, help="seconds (default 60)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--outputs", action="store_true", help="also write the drivers' CSV and the page")
    parser.add_argument("--keep", metavar="FOLDER", help="write the towns here, and leave them")
    options = parser.parse_args(arguments)
    warm_up()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.towns:
            folder = Path(options.keep or scratch, name)
            path = run_function(write_town, name, str(folder), options.seed, kill_after=600).answer.note
            more = ["--export", f"{folder}/drivers.csv", "--plot", f"{folder}/page.html"] * options.outputs
            rows += [[name, one, *figures(path, one, options.time_limit, more)] for one in options.solvers]
    print(f"{options.time_limit:g} s for each command.\n")
    print(report.markdown_table(HEADER, rows))
    return int(any(row[-1] != "met" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
