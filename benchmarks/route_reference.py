"""Holds A* against every published length of the Moving AI scenarios. Exits 1 if any differs."""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import emberplan
from emberplan.astar.route import solve
from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.domains.route.referee import score

MAPS = ("Berlin_0_256.map", "random512-10-0.map")
TOLERANCE = 0.002


def published_trips(map_file):
    """(start, goal, length) from the .scen file beside a map, which gives the column before the row."""
    lines = Path(f"{map_file}.scen").read_text().splitlines()[1:]
    fields = (line.split()[4:] for line in lines if line.strip())
    return [((int(y), int(x)), (int(to_y), int(to_x)), float(length)) for x, y, to_x, to_y, length in fields]


def errors(map_file, trips):
    """How far the refereed cost of each trip is from its published length."""
    start, goal, _ = trips[0]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "trip.yaml")
        file.write_text(f"kind: route\nterrain: {map_file.resolve()}\nstart: {[*start]}\ngoal: {[*goal]}\n")
        problem = emberplan.load(file).problem
    for start, goal, length in trips:
        trip = replace(problem, start=start, goal=goal)
        yield abs(float(score(trip, solve(trip, Options(), Budget()).plan).cost) - length)


def main():
    if not (folder := os.environ.get("EMBERPLAN_REFERENCE_DATA")):
        print("skipped the Moving AI maps: EMBERPLAN_REFERENCE_DATA is not set", file=sys.stderr)
        return 0
    worst = 0.0
    for name in MAPS:
        map_file, began = Path(folder, "terrain", name), time.perf_counter()
        found = list(errors(map_file, published_trips(map_file)))
        matched, seconds = sum(error <= TOLERANCE for error in found), time.perf_counter() - began
        print(f"{name}: {matched} of {len(found)} match, worst error {max(found):.6f}, {seconds:.1f} s")
        worst = max(worst, *found)
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
