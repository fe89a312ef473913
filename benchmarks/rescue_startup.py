"""Time `emberplan solve` on the assignment's map as a whole process. Exits 1 if a target is missed."""

import argparse
import json
import statistics
import sys
import sysconfig
from pathlib import Path

from measure import run_process

ASSIGNMENT = Path(__file__).parents[1] / "instances" / "rescue" / "assignment.yaml"
TARGET_SECONDS = 0.35


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=11)
    repeats = parser.parse_args(arguments).repeats
    if repeats < 1:
        parser.error("--repeats must be at least 1")
    command = [str(Path(sysconfig.get_path("scripts")) / "emberplan"), "solve", str(ASSIGNMENT)]
    runs = [run_process(command, kill_after=60) for _ in range(repeats)]
    scripted = run_process([*command, "--json"], kill_after=60)
    if any(run.exit_code != 0 for run in [*runs, scripted]):
        print("emberplan solve failed", file=sys.stderr)
        return 1
    result, times = json.loads(scripted.output), [run.seconds for run in runs]
    median = statistics.median(times)
    print(f"{result['status']}: distress {result['cost_exact']} in {result['length']} turns")
    print(f"nodes expanded: {result['expanded']}, by {result['method']}")
    print(f"whole process, median of {repeats}: {median:.2f} s (target: under {TARGET_SECONDS:g} s)")
    print(f"first {times[0]:.2f} s, slowest {max(times):.2f} s, peak {max(r.peak_mb for r in runs):.0f} MB")
    return int(median >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
