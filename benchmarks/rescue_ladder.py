"""Run rescue maps for our methods and three baselines. Exits 1 on a fault or a missed target of ours."""

import argparse
import csv
import re
import sys
from fractions import Fraction
from pathlib import Path

import report
from climb import Record, Scenario, climb
from rescue_contestants import CONTESTANTS, OURS, warm_up

LADDER = Path(__file__).parent / "ladder"
HARD = Path(__file__).parent / "hard"
RULES = "exits: [left, right]\nfire: {spreads_every: 12}\nleave_behind: true\n"
RATIO_RUNGS = ("r08", "r09", "r10")
MOST_RATIO = 0.15
MOST_MB = 2048

# For each set of maps: the rungs, as a pattern, that a contestant must prove.
TARGETS = {
    "ladder": {
        **dict.fromkeys(("astar", "cpsat", "branch-and-price", "staged"), ".*"),
        "a-star": "r0[1-6]|j0[1-3]",
        "whole-model": "r0[1-5]|j0[1-4]",
    },
    "rules": {"astar": "r0[1-8]", "cpsat": "r0[1-5]"},
    "hard": {"astar": ".*", "cpsat": "(?!wide2).*[12]|gate3"},
}


def load_ladder() -> list[Scenario]:
    with (LADDER / "expected.csv").open(encoding="utf-8", newline="") as file:
        return [
            Scenario(
                LADDER / f"{row['name']}.yaml",
                family=row["name"][0],
                rung=row["name"][:3],
                cost=Fraction(row["distress"]) if row["distress"] else None,
                length=int(row["length"]) if row["length"] else None,
            )
            for row in csv.DictReader(file)
        ]


def load_with_rules(folder: Path) -> list[Scenario]:
    """The ladder under a moving fire, written into this folder. No answers are known."""
    scenarios = []
    for plain in load_ladder():
        (folder / plain.path.name).write_text(
            plain.path.read_text(encoding="utf-8") + RULES, encoding="utf-8"
        )
        scenarios.append(Scenario(folder / plain.path.name, plain.family, plain.rung))
    return scenarios


def load_hard() -> list[Scenario]:
    rungs = {path: path.name.partition("-")[0][:-1] for path in sorted(HARD.glob("*.yaml"))}
    return [Scenario(path, family=rung[:-1], rung=rung) for path, rung in rungs.items()]


def failures(records: list[Record], maps: str) -> list[str]:
    """Of our own contestants: faults, proofs that differ, and missed targets."""
    found, proofs = [], {}
    for record in (record for record in records if record.contestant in OURS):
        run, where = record.run, f"{record.contestant} on {record.scenario.path.stem}"
        score = (run.answer.lost, run.answer.cost, run.answer.length)
        if record.matches is False or run.answer.status in ("killed", "crashed"):
            found.append(f"{where} is at fault")
        elif record.proved and proofs.setdefault(record.scenario.path, score) != score:
            found.append(f"{where} contradicts another proof")
        elif re.fullmatch(TARGETS[maps].get(record.contestant, ""), record.scenario.rung) and (
            not record.proved or run.peak_mb > MOST_MB
        ):
            found.append(f"{where} misses its target")
    ours, highs = (
        [one.run.seconds for one in records if one.contestant == name and one.scenario.rung in RATIO_RUNGS]
        for name in ("astar", "highs")
    )
    if len(ours) == len(highs) and sum(ours) > MOST_RATIO * sum(highs):
        found.append(f"astar takes more than {MOST_RATIO} of the time of highs")
    return found


def summarise(records: list[Record], time_limit: float) -> str:
    contested = [scenario.path for scenario in load_ladder() if scenario.rung in RATIO_RUNGS]
    ratio = report.time_ratio(records, "astar", "highs", contested)
    peers = ["highspy"] if any(record.contestant == "highs" for record in records) else []
    paragraphs = [
        f"{time_limit:g} s for each map. {report.machine(['emberplan', 'ortools', 'numba', *peers])}.",
        report.summary_table(records),
        "Maps proved, the slowest proof, and the widest gap between an unproved plan and its bound:",
        report.rung_table(records),
        *[f"Total time over r08 to r10, astar to highs: {ratio}."] * bool(peers),
    ]
    return "\n\n".join(paragraphs) + "\n"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solvers", nargs="+", choices=CONTESTANTS, help="default: all, or our two solvers")
    parser.add_argument("--maps", choices=TARGETS, default="ladder", help="default: %(default)s")
    parser.add_argument("--rungs", nargs="+", default=[""], help="starts of map names, such as j r08 r10a")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each run (default 60)")
    parser.add_argument("--out", type=Path, default=Path("build/rescue-ladder"), help="default: %(default)s")
    options = parser.parse_args(arguments)
    if not options.time_limit > 0:
        parser.error("--time-limit must be above 0")
    options.solvers = options.solvers or list(
        CONTESTANTS if options.maps == "ladder" else TARGETS[options.maps]
    )
    options.out.mkdir(parents=True, exist_ok=True)
    loaders = {"ladder": load_ladder, "rules": lambda: load_with_rules(options.out), "hard": load_hard}
    ladder = loaders[options.maps]()
    for start in options.rungs:
        if not any(scenario.path.name.startswith(start) for scenario in ladder):
            parser.error(f"no map's name starts with {start!r}")
    scenarios = [scenario for scenario in ladder if scenario.path.name.startswith(tuple(options.rungs))]

    if set(OURS) & set(options.solvers):
        warm_up()
    records: list[Record] = []
    for name in dict.fromkeys(options.solvers):
        for record in climb(CONTESTANTS[name], scenarios, options.time_limit):
            records.append(record)
            report.write_csv(records, options.out / "runs.csv")  # so that a stopped run loses nothing
            run, wrong = record.run, "  WRONG" * (record.matches is False)
            line = f"{name:18}{record.scenario.path.stem:24}{run.seconds:7.2f} s{run.peak_mb:6.0f} MB"
            print(f"{line}  {run.answer.status}{wrong}", file=sys.stderr)

    summary = summarise(records, options.time_limit)
    (options.out / "table.md").write_text(summary, encoding="utf-8")
    report.plot(records, options.time_limit, options.out / "proved.png")
    print(summary, end="")
    for failure in (found := failures(records, options.maps)):
        print(failure, file=sys.stderr)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
