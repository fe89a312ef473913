"""Run rescue maps for our methods and the baselines. Exits 1 on a fault or a missed target of ours."""

import csv
import sys
from fractions import Fraction
from pathlib import Path

import ladder_command
import report
from climb import Record, Scenario
from outside_solvers import missing
from rescue_contestants import CONTESTANTS

LADDER = Path(__file__).parent / "ladder"
HARD = Path(__file__).parent / "hard"
RULES = "exits: [left, right]\nfire: {spreads_every: 12}\nleave_behind: true\n"
RATIO_RUNGS = ("r08", "r09", "r10")
MOST_RATIO = 0.15
MOST_SECONDS = {"few3": 10}  # for the native solver's proof

# For each set of maps: the rungs, as a pattern, that a contestant must prove.
TARGETS = {
    "ladder": {
        **dict.fromkeys(("astar", "cpsat", "branch-and-price", "staged"), ".*"),
        "a-star": "r0[1-7]|j0[1-3]",
        "whole-model": "r0[1-6]|j0[1-4]",
    },
    "rules": {"astar": "r0[1-8]", "cpsat": "r0[1-5]"},
    "hard": {"astar": ".*", "cpsat": "(?!wide2).*[12]|gate3|village3"},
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
    found = ladder_command.faults(records, TARGETS[maps], MOST_SECONDS)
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
    contestants = {record.contestant for record in records}
    peers = ["highspy"] if contestants & {"highs", "highs-mps"} else []
    more = [f"Total time over r08 to r10, astar to highs: {ratio}."] * ("highs" in contestants)
    return ladder_command.summary(records, time_limit, peers, more)


def main(arguments: list[str] | None = None) -> int:
    parser = ladder_command.parser_for(__doc__, CONTESTANTS, "j r08 r10a", Path("build/rescue-ladder"))
    parser.add_argument("--maps", choices=TARGETS, default="ladder", help="default: %(default)s")
    options = parser.parse_args(arguments)
    options.solvers = options.solvers or list(
        CONTESTANTS if options.maps == "ladder" else TARGETS[options.maps]
    )
    for reason in filter(None, map(missing, options.solvers)):
        parser.error(f"{reason}; or leave it out of --solvers")
    options.out.mkdir(parents=True, exist_ok=True)
    loaders = {"ladder": load_ladder, "rules": lambda: load_with_rules(options.out), "hard": load_hard}
    scenarios = ladder_command.chosen(loaders[options.maps](), options.rungs, parser)
    records = ladder_command.run(CONTESTANTS, scenarios, options)
    summary = summarise(records, options.time_limit)
    return ladder_command.finish(records, summary, failures(records, options.maps), options)


if __name__ == "__main__":
    sys.exit(main())
