"""Run the rescue ladder for both solvers and three baselines. Exits 1 if one of our solvers is at fault."""

import argparse
import csv
import sys
from fractions import Fraction
from pathlib import Path

import report
from climb import Record, Scenario, climb
from rescue_contestants import CONTESTANTS, OURS, warm_up

LADDER = Path(__file__).parent / "ladder"
RATIO_RUNGS = ("r08", "r09", "r10")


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


def summarise(records: list[Record], time_limit: float) -> str:
    contested = [scenario.path for scenario in load_ladder() if scenario.rung in RATIO_RUNGS]
    ratio = report.time_ratio(records, "astar", "highs", contested)
    peers = ["highspy"] if any(record.contestant == "highs" for record in records) else []
    paragraphs = [
        f"{time_limit:g} s for each map. {report.machine(['emberplan', 'ortools', 'numba', *peers])}.",
        report.summary_table(records),
        "Maps proved, the slowest proof, and the widest gap between an unproved plan and its bound:",
        report.rung_table(records),
        f"Total time over r08 to r10, astar to highs: {ratio}.",
    ]
    return "\n\n".join(paragraphs) + "\n"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solvers", nargs="+", choices=CONTESTANTS, default=list(CONTESTANTS))
    parser.add_argument("--rungs", nargs="+", default=[""], help="starts of map names, such as j r08 r10a")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each run (default 60)")
    parser.add_argument("--out", type=Path, default=Path("build/rescue-ladder"), help="default: %(default)s")
    options = parser.parse_args(arguments)
    if not options.time_limit > 0:
        parser.error("--time-limit must be above 0")
    ladder = load_ladder()
    for start in options.rungs:
        if not any(scenario.path.name.startswith(start) for scenario in ladder):
            parser.error(f"no map's name starts with {start!r}")
    scenarios = [scenario for scenario in ladder if scenario.path.name.startswith(tuple(options.rungs))]

    options.out.mkdir(parents=True, exist_ok=True)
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
    ours = [record for record in records if record.contestant in OURS]
    return int(any(r.matches is False or r.run.answer.status in ("killed", "crashed") for r in ours))


if __name__ == "__main__":
    sys.exit(main())
