"""Run both solvers on the largest maps allowed. Exits 1 if a target is missed.

Each must end by itself in time and within 4 GB. A* must give a plan; CP-SAT may say why it has none.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import report
from climb import kill_time
from measure import Run, run_function
from our_contestants import OURS, warm_up

from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rules import MAX_PEOPLE, MAX_SIDE, MAX_TRUCKS

TARGET_MB = 4096
HEADER = ["Map", "Solver", "Status", "Seconds", "Peak MB", "Distress", "Gap", "Target", "Reason"]


def meets_target(solver: str, run: Run, time_limit: float) -> bool:
    answered = run.answer.cost is not None or (solver == "cpsat" and bool(run.answer.note))
    return answered and run.process_seconds <= 1.1 * time_limit + 3 and run.peak_mb <= TARGET_MB


def figures(run: Run) -> list[str | None]:
    cost, gap = run.answer.cost, report.gap(run.answer)
    return [
        run.answer.status,
        f"{run.process_seconds:.1f}",
        f"{run.peak_mb:.0f}",
        None if cost is None else f"{float(cost):.1f}",
        None if gap is None else f"{gap:.1%}",
    ]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=["open", "maze"])
    parser.add_argument("--solvers", nargs="+", choices=OURS, default=OURS)
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each run (default 60)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if not options.time_limit > 0:
        parser.error("--time-limit must be above 0")
    warm_up()
    size = {"height": MAX_SIDE, "width": MAX_SIDE, "trucks": MAX_TRUCKS, "people": MAX_PEOPLE}
    rows, all_met, limit = [], True, options.time_limit
    with tempfile.TemporaryDirectory() as folder:
        for family in options.families:
            path = Path(folder) / f"{family}.txt"
            path.write_text("\n".join(generate(family, seed=options.seed, **size).rows), encoding="utf-8")
            for solver in options.solvers:
                run = run_function(OURS[solver].solve, str(path), limit, kill_after=kill_time(limit))
                met = meets_target(solver, run, limit)
                all_met &= met
                rows.append([family, solver, *figures(run), "met" if met else "MISSED", run.answer.note])
    print(f"{MAX_SIDE} x {MAX_SIDE}, {MAX_TRUCKS} trucks, {MAX_PEOPLE} people, {limit:g} s for each run.\n")
    print(report.markdown_table(HEADER, rows))
    return int(not all_met)


if __name__ == "__main__":
    sys.exit(main())
