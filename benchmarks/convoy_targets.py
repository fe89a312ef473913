"""Time truck sorting against its targets, beside slidingpuzzle. Exits 1 if a target is missed."""

import argparse
import csv
import json
import os
import statistics
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from convoy_contestants import astar, build_tables, sliding_puzzle
from measure import Run, run_function, run_process
from report import machine, markdown_table

HARDEST = {
    "sort-hardest": [[8, 6, 7], [2, 5, 4], [3, 0, 1]],
    "sort-hardest-twin": [[6, 4, 7], [8, 5, 0], [3, 2, 1]],
}
HARDEST_MOVES = 31
EASIEST_KORF = ("55", "79", "97")
RIVAL_SECONDS = 25


class Row(NamedTuple):
    what: str
    answer: str
    seconds: float
    nodes: int | None = None
    target: float | None = None  # None: measured only for comparison

    @property
    def missed(self) -> bool:
        return self.target is not None and (self.answer != "right" or self.seconds >= self.target)


def row_of(what: str, run: Run, target: float | None = None) -> Row:
    return Row(what, run.answer.status, run.process_seconds, run.answer.nodes, target)


def time_command(job: str, name: str, repeats: int, target: float) -> Row:
    command = [str(Path(sysconfig.get_path("scripts")) / "emberplan"), job, name, "--json"]
    runs = [run_process(command, kill_after=60) for _ in range(repeats)]
    what, seconds = f"emberplan {job} {name}", statistics.median(run.seconds for run in runs)
    if any(run.exit_code != 0 for run in runs):
        return Row(what, "failed", seconds, None, target)
    printed = json.loads(runs[0].output)
    results = printed.get("results", [printed])
    right = all((result["status"], result["length"]) == ("optimal", HARDEST_MOVES) for result in results)
    return Row(what, "right" if right else "wrong", seconds, results[0]["expanded"], target)


def time_rival(name: str, rows: list[list[int]], length: int) -> Iterator[Row]:
    if find_spec("slidingpuzzle"):
        run = run_function(sliding_puzzle, rows, length, kill_after=RIVAL_SECONDS)
        yield row_of(f"slidingpuzzle, {name}", run)
    else:
        # It pins NumPy 1.23, which OR-Tools cannot use, but it runs on NumPy 2.
        print(f"skipped slidingpuzzle on {name}: pip install --no-deps slidingpuzzle", file=sys.stderr)


def korf_boards() -> dict[str, tuple[list[list[int]], int]]:
    """Turned half round and renumbered for the goal with the space last, which keeps their lengths."""
    folder = os.environ.get("EMBERPLAN_REFERENCE_DATA")
    if not folder:
        print("skipped Korf's boards: EMBERPLAN_REFERENCE_DATA is not set", file=sys.stderr)
        return {}
    boards = {}
    with Path(folder, "convoy", "korf100.csv").open(encoding="utf-8") as file:
        for record in csv.DictReader(file):
            tiles = [-int(tile) % 16 for tile in reversed(record["tiles"].split())]
            boards[record["id"]] = [tiles[at : at + 4] for at in range(0, 16, 4)], int(record["optimal"])
    return boards


def small_boards(repeats: int) -> Iterator[Row]:
    for name, rows in HARDEST.items():
        yield time_command("solve", name, repeats, target=1)
        yield time_command("check", name, 1, target=10)
        yield from time_rival(name, rows, HARDEST_MOVES)


def large_boards(cache: Path) -> Iterator[Row]:
    built = row_of(
        "empty cache: the tables and one 4 x 4 board", run_function(build_tables, kill_after=300), 60
    )
    yield built if any(cache.iterdir()) else built._replace(answer="no tables")
    if boards := korf_boards():
        run = run_function(astar, *zip(*boards.values(), strict=True), kill_after=300)
        yield row_of(f"emberplan, {len(boards)} Korf boards", run, 30)
        for number in EASIEST_KORF:
            rows, length = boards[number]
            yield row_of(f"emberplan, Korf {number}", run_function(astar, [rows], [length], kill_after=60))
            yield from time_rival(f"Korf {number}", rows, length)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="only the 3 x 3 boards")
    small = parser.parse_args(arguments).small
    with tempfile.TemporaryDirectory() as cache:
        os.environ["EMBERPLAN_CACHE"] = cache
        rows = [*small_boards(repeats=5), *([] if small else large_boards(Path(cache)))]
    cells = [(row.what, row.answer, f"{row.seconds:.2f}", row.target, row.nodes) for row in rows]
    print(markdown_table(["Whole process", "Answer", "Seconds", "Target", "Nodes"], cells))
    print(f"\n{machine(['numba', 'ortools'])}")
    return int(any(row.missed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
