"""Time `emberplan grade` on a made-up class, as a whole process. Exits 1 if a target is missed."""

import argparse
import json
import random
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measure import run_process

import emberplan
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.rescue.referee import score

TARGET_SECONDS = 60
HOMEWORK: dict[str, tuple[str, dict[str, Any]]] = {
    "rescue": ("rescue", {"family": "mixed", "size": 8, "trucks": 2, "people": 4}),
    "rules": ("rescue", {"family": "mixed", "size": 8, "trucks": 2, "people": 4, "rules": "mixed"}),
    "larger": ("rescue", {"family": "mixed", "size": 12, "trucks": 3, "people": 6}),
    "sorting": ("convoy", {"size": 3}),
}
_DETOURS = ("W", "WW", "UD", "DU", "LR", "RL")
_ILLEGAL_SHARE = 0.15


def rescue_answer(problem: Any, best: Any, dice: random.Random) -> list[str]:
    """The best plan with waits, detours and swapped moves. Most students make sure that theirs is legal."""
    plan, is_careless = list(best), dice.random() < _ILLEGAL_SHARE
    edits = dice.randint(2, 6)
    for _ in range(60):
        truck = dice.randrange(len(plan))
        moves, at = plan[truck], dice.randrange(len(plan[truck]))
        swapped = moves[:at] + moves[at : at + 2][::-1] + moves[at + 2 :]
        changed = plan.copy()
        changed[truck] = dice.choice([swapped, moves[:at] + dice.choice(_DETOURS) + moves[at:]])
        with suppress(IllegalPlanError):
            if not is_careless:
                score(problem, changed)
            plan, edits = changed, edits - 1
        if not edits:
            break
    return plan


def sorting_answer(problem: Any, best: Any, dice: random.Random) -> list[int]:
    """The best plan with a walk out and back somewhere. Some students stop early."""
    board, at = list(problem.start), dice.randint(0, len(best))
    plan: list[int] = []
    for step in range(at + dice.randint(1, 6)):
        space = board.index(0)
        truck = best[step] if step < at else board[dice.choice(problem.neighbours[space])]
        board[board.index(truck)], board[space] = 0, truck
        plan.append(truck)
    return plan if dice.random() < _ILLEGAL_SHARE else [*plan, *plan[at:][::-1], *best[at:]]


def make_class(folder: Path, homework: str, students: int, maps: int) -> int:
    """Returns how many of the plans are distinct."""
    (kind, options), dice = HOMEWORK[homework], random.Random(0)
    distinct = set()
    for scenario in emberplan.generate(kind, count=maps, seed=1, out=folder / "maps", **options):
        best = emberplan.solve(scenario).plan
        for student in range(1, students + 1):
            plan = (rescue_answer if kind == "rescue" else sorting_answer)(scenario.problem, best, dice)
            file = folder / "class" / f"student-{student:03}" / f"{scenario.name}.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("\n".join(map(str, plan)) + "\n", encoding="utf-8")
            distinct.add((scenario.name, *plan))
    return len(distinct)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homework", nargs="+", choices=HOMEWORK, default=list(HOMEWORK))
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--maps", type=int, default=10)
    given = parser.parse_args(arguments)
    is_missed = False
    for homework in given.homework:
        with TemporaryDirectory() as folder:
            distinct = make_class(Path(folder), homework, given.students, given.maps)
            command = [sys.executable, "-m", "emberplan", "grade", f"{folder}/maps", f"{folder}/class"]
            outputs = ["--csv", f"{folder}/grades.csv", "--feedback", f"{folder}/feedback", "--json"]
            run = run_process([*command, *outputs], kill_after=3 * TARGET_SECONDS)
        rows = [json.loads(line) for line in run.output.splitlines()]
        mistakes = [row["first_mistake"] for row in rows if row["first_mistake"]]
        unproved = sum(row["mistake_unproved"] is not None for row in rows)
        unproved += sum(mistake["effect"] == "unknown" for mistake in mistakes)
        verdicts = dict(Counter(row["verdict"] for row in rows))
        print(f"{homework}: {len(rows):,} plans, {distinct:,} distinct: {verdicts}")
        print(f"  {len(mistakes):,} first mistakes, {unproved:,} unproved")
        print(
            f"  {run.seconds:.1f} s (target: under {TARGET_SECONDS} s), peak {run.peak_mb:.0f} MB", flush=True
        )
        is_whole = len(rows) == given.students * given.maps
        is_missed |= run.seconds >= TARGET_SECONDS or unproved > 0 or not is_whole
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
