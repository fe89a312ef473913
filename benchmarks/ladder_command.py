"""What the ladders' scripts share: options, the run, faults and files. It knows no kind of problem."""

import argparse
import math
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import report
from climb import Contestant, Record, Scenario, climb
from measure import above_zero
from our_contestants import OURS, warm_up

MOST_MB = 2048


def parser_for(
    description: str, contestants: Mapping[str, Contestant], some_rungs: str, out: Path
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--solvers", nargs="+", choices=contestants, help="default: ours, and any peers")
    parser.add_argument("--rungs", nargs="+", default=[""], help=f"starts of map names, such as {some_rungs}")
    parser.add_argument(
        "--time-limit", type=above_zero(float), default=60, help="seconds for each run (default 60)"
    )
    parser.add_argument("--out", type=Path, default=out, help="default: %(default)s")
    return parser


def chosen(
    ladder: Sequence[Scenario], rungs: Sequence[str], parser: argparse.ArgumentParser
) -> list[Scenario]:
    for start in rungs:
        if not any(scenario.path.name.startswith(start) for scenario in ladder):
            parser.error(f"no map's name starts with {start!r}")
    return [scenario for scenario in ladder if scenario.path.name.startswith(tuple(rungs))]


def run(
    contestants: Mapping[str, Contestant], scenarios: Sequence[Scenario], options: argparse.Namespace
) -> list[Record]:
    options.out.mkdir(parents=True, exist_ok=True)
    warm_up()
    records: list[Record] = []
    for name in dict.fromkeys(options.solvers):
        for record in climb(contestants[name], scenarios, options.time_limit):
            records.append(record)
            report.write_csv(records, options.out / "runs.csv")  # so that a stopped run loses nothing
            run, wrong = record.run, "  WRONG" * (record.matches is False)
            line = f"{name:18}{record.scenario.path.stem:24}{run.seconds:7.2f} s{run.peak_mb:6.0f} MB"
            print(f"{line}  {run.answer.status}{wrong}", file=sys.stderr)
    return records


def faults(
    records: Sequence[Record], targets: Mapping[str, str], most_seconds: Mapping[str, float]
) -> list[str]:
    """Of our own contestants. `targets` gives the rungs, as a pattern, that each must prove.

    `most_seconds` gives the rungs on which the native solver has less than the time limit.
    """
    found, proofs = [], {}
    for record in (record for record in records if record.contestant in OURS):
        run, where = record.run, f"{record.contestant} on {record.scenario.path.stem}"
        is_slow = record.contestant == "astar" and run.seconds > most_seconds.get(
            record.scenario.rung, math.inf
        )
        score = (run.answer.lost, run.answer.cost, run.answer.length)
        if record.matches is False or run.answer.status in ("killed", "crashed"):
            found.append(f"{where} is at fault")
        elif record.proved and proofs.setdefault(record.scenario.path, score) != score:
            found.append(f"{where} contradicts another proof")
        elif re.fullmatch(targets.get(record.contestant, ""), record.scenario.rung) and (
            not record.proved or is_slow or run.peak_mb > MOST_MB
        ):
            found.append(f"{where} misses its target")
    return found


def summary(
    records: Sequence[Record], time_limit: float, packages: Sequence[str], more: Sequence[str]
) -> str:
    paragraphs = [
        f"{time_limit:g} s for each map. {report.machine(['emberplan', 'ortools', 'numba', *packages])}.",
        report.summary_table(records),
        "Maps proved, the slowest proof, and the widest gap between an unproved plan and its bound:",
        report.rung_table(records),
        *more,
    ]
    return "\n\n".join(paragraphs) + "\n"


def finish(records: Sequence[Record], text: str, failures: Sequence[str], options: argparse.Namespace) -> int:
    """Returns the exit code."""
    (options.out / "table.md").write_text(text, encoding="utf-8")
    report.plot(records, options.time_limit, options.out / "proved.png")
    print(text, end="")
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(bool(failures))
