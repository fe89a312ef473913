"""Add one binding constraint of each kind to the low rungs. Exits 1 unless both methods prove each in time.

The candidates come from the best plan without constraints, which breaks every one of them. The first that
changes the proved answer is taken.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import our_contestants
from measure import Answer, Run, above_zero, run_function

import emberplan
from emberplan.adapters.scenarios.yaml_text import yaml_text
from emberplan.domains.rescue.referee import Replay, replay
from emberplan.domains.rescue.rules import FIRE, WALL, Cell, RescueProblem

LADDER = Path(__file__).parent / "ladder"
METHODS = ("a-star", "whole-model")


def reversed_pickups(problem: RescueProblem, best: Replay) -> Iterator[dict]:
    """Two people change their order, beginning with the first and the last to be picked up."""
    turns = sorted((turn, problem.people[person]) for person, (_, turn) in best.pickups.items())
    for (_, early), (_, late) in sorted(combinations(turns, 2), key=lambda pair: pair[0][0] - pair[1][0]):
        yield {"first": list(late), "then": list(early)}


def closed_surroundings(problem: RescueProblem, best: Replay) -> Iterator[dict]:
    """The cells round a person close for two turns either side of their pickup, the last one's first."""
    for person, (_, turn) in sorted(best.pickups.items(), key=lambda item: -item[1].turn):
        yield {"closed": box(problem, [problem.people[person]], 1), "from": max(1, turn - 2), "to": turn + 2}


def thinned_areas(problem: RescueProblem, best: Replay) -> Iterator[dict]:
    """One truck at most in the box round two, the smallest box first. Then none on a cell of a path."""
    frames = [list(filter(None, frame.trucks)) for frame in best.frames()][1:]
    pairs = [pair for trucks in frames for pair in combinations(trucks, 2)]
    areas = sorted((box(problem, pair, margin) for pair, margin in product(pairs, (1, 2))), key=len)
    for area in areas:
        if sum(list(truck) in area for truck in problem.trucks) <= 1:
            yield {"at_most": 1, "in": area}
    for cell in dict.fromkeys(cell for trucks in frames for cell in trucks):
        if cell not in (*problem.people, *problem.trucks):
            yield {"at_most": 0, "in": [list(cell)]}


def fewer_seats(problem: RescueProblem, best: Replay) -> Iterator[dict]:
    """Fewer than the fullest truck has passengers. If the loads were even, no plan is left."""
    fullest = max(Counter(truck for truck, _ in best.pickups.values()).values())
    return ({"seats": seats} for seats in range(fullest - 1, 0, -1))


KINDS = {
    "first": reversed_pickups,
    "closed": closed_surroundings,
    "at_most": thinned_areas,
    "seats": fewer_seats,
}


def box(problem: RescueProblem, cells: list[Cell], margin: int) -> list[list[int]]:
    sides = (range(min(values) - margin, max(values) + margin + 1) for values in zip(*cells, strict=True))
    inside = filter(problem.contains, product(*sides))
    return [[row, column] for row, column in inside if problem.rows[row][column] not in (FIRE, WALL)]


def proved(answer: Answer) -> str | None:
    if answer.status == "infeasible":
        return "no plan"
    return f"{answer.cost} in {answer.length}" if answer.proved else None


def timed(method: str, file: Path, seconds: float) -> Run:
    solve = getattr(our_contestants, method.replace("-", "_"))
    return run_function(solve, str(file), seconds, kill_after=1.1 * seconds + 8)


def try_kind(path: Path, free: emberplan.Result, kind: str, file: Path, options: argparse.Namespace) -> bool:
    """Prints a row, and leaves its scenario in `file`. Says whether the target is met."""
    problem, before = emberplan.load(path).problem, f"{free.cost} in {free.length}"
    for keys in KINDS[kind](problem, replay(problem, free.plan)):
        file.write_text(path.read_text("utf-8") + yaml_text({"constraints": [keys]}), "utf-8")
        quick = emberplan.solve(file, method="a-star", time_limit=options.time_limit / 20)
        if (quick.status, quick.cost, quick.length) == (free.status, free.cost, free.length):
            continue
        runs = [timed(method, file, options.time_limit) for method in options.methods]
        answers = {proved(run.answer) for run in runs}
        if before not in answers or len(answers - {None}) > 1:
            break
    else:
        print(f"| {path.stem} | {kind} | {before} | none binds |" + " |" * len(options.methods), flush=True)
        return False
    after = " or ".join(sorted(answers - {None})) or "not proved"
    times = (f"{run.seconds:.1f}" + f" ({run.answer.status})" * (not proved(run.answer)) for run in runs)
    print(f"| {path.stem} | {kind} | {before} | {after} | {' | '.join(times)} |", flush=True)
    return len(answers) == 1 and None not in answers and all(r.seconds <= options.time_limit for r in runs)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rungs", nargs="+", default=["r01", "r02", "r03"], help="or maps, such as r03b")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--time-limit", type=above_zero(float), default=60, help="seconds (default 60)")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the scenarios")
    options = parser.parse_args(arguments)
    paths = [path for rung in options.rungs for path in sorted(LADDER.glob(f"{rung}*.yaml"))]
    if not paths:
        parser.error("the ladder has no such rung")
    our_contestants.warm_up()
    header = ["Map", "Constraint", "Without", "With", *(f"{method} s" for method in options.methods)]
    print(f"| {' | '.join(header)} |\n" + "|---" * len(header) + "|")
    met = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.out or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths:
            free = emberplan.solve(path)
            met += [try_kind(path, free, k, folder / f"{path.stem}-{k}.yaml", options) for k in options.kinds]
    print(f"\n{sum(met)} of {len(met)} bind, and are proved alike within {options.time_limit:g} s")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
