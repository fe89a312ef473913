"""Time parking as whole processes, beside a plain Python min-conflicts. Exits 1 if a target is missed."""

import argparse
import statistics
import sys
import sysconfig
import tempfile
from pathlib import Path

from measure import run_function, run_process
from parking_plain import plain_min_conflicts

EMBERPLAN = str(Path(sysconfig.get_path("scripts")) / "emberplan")
TARGET_SECONDS = 3.0
TARGET_MB = 300
SEEDS = 1000
EVERY_SEED = f"""
import emberplan
eight = emberplan.load("parking-8")
print(sum(emberplan.solve(eight, seed=seed).status == "optimal" for seed in range({SEEDS})))
"""


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="seeds for each of emberplan's rows")
    parser.add_argument("--plain-seconds", type=float, default=8.0, help="the time limit of plain Python")
    chosen = parser.parse_args(arguments)
    if chosen.repeats < 1:
        parser.error("--repeats must be at least 1")

    eights = run_process([sys.executable, "-P", "-c", EVERY_SEED], kill_after=60)
    solved = int(eights.output or 0)
    print(f"size 8: solved for {solved:,} of {SEEDS:,} seeds, in {eights.seconds:.2f} s in all\n")
    print(
        "| Solver | Size | Options | Median s | Slowest s | Peak MB | Outcome |\n"
        "|---|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        _run(Path(folder), 100_000, [])  # fills the compile cache
        rows = [
            *((size, ["--start", "random"]) for size in (8, 1000, 3000, 100_000)),
            *((1_000_000, options) for options in ([], ["--json"], ["--out", f"{folder}/plan.json"])),
        ]
        met = [_our_row(Path(folder), size, options, chosen.repeats) for size, options in rows]
    for size in (8, 1000, 3000, 100_000):
        run = run_function(plain_min_conflicts, size, 0, chosen.plain_seconds, kill_after=60)
        outcome = "solved" if run.answer.status == "optimal" else f"stopped after {run.answer.nodes} repairs"
        _print_row("plain Python", size, "random start", [run.process_seconds], run.peak_mb, outcome)
    return int(solved < SEEDS or not all(met))


def _run(folder: Path, size: int, options: list[str]) -> tuple[bool, float, float]:
    """Exit code 0 means that the referee passed a plan."""
    file = folder / f"{size}.yaml"
    file.write_text(f"kind: parking\nsize: {size}\n")
    process = run_process([EMBERPLAN, "solve", str(file), *options], kill_after=90)
    return process.exit_code == 0, process.seconds, process.peak_mb


def _our_row(folder: Path, size: int, options: list[str], repeats: int) -> bool:
    runs = [_run(folder, size, [*options, "--seed", str(seed)]) for seed in range(repeats)]
    solved, seconds, megabytes = zip(*runs, strict=True)
    met = all(solved) and max(seconds) < TARGET_SECONDS and max(megabytes) < TARGET_MB
    label = " ".join(options[:1] if "--out" in options else options)
    _print_row("emberplan", size, label, list(seconds), max(megabytes), "solved" if met else "TARGET MISSED")
    return met


def _print_row(solver: str, size: int, options: str, seconds: list[float], peak: float, outcome: str) -> None:
    times = f"{statistics.median(seconds):.2f} | {max(seconds):.2f}"
    print(f"| {solver} | {size:,} | {options} | {times} | {peak:.0f} | {outcome} |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
