"""Run evacuations for our solvers and three peers. Exits 1 on a fault, a missed target or a worse plan."""

import argparse
import csv
import math
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import ladder_command
import report
from climb import Record, Scenario
from evacuation_contestants import CONTESTANTS, PEERS, read_and_compile
from measure import Answer, Run, run_function

NATIVE = "astar"
# The rungs and places that each must prove.
TARGETS = {NATIVE: r"e0[1-7]|f0[1-5]|(?![ef]\d|maldon).*", "cpsat": "[ef]0[1-4]"}
# Where the native solver must prove `lost`, and how far its distress may lie above its bound.
MOST_GAPS = {"e08": 0.015, "e09": 0.015, "maldon": 0.02} | {f"f0{n}": 0.04 for n in range(6, 10)}
MOST_SECONDS = {"paradise": 5}  # for the native solver's proof
MOST_SECONDS_TO_COMPILE = 10
LADDERS = ("ladder", "fleet-ladder")
REAL_FLEETS = ("fleet-ladder", "maldon")  # the families whose rules the peers' models do not state


def reference_folder(parser: argparse.ArgumentParser, part: str) -> Path:
    data = os.environ.get("EMBERPLAN_REFERENCE_DATA")
    if not data or not Path(data, "evacuation", part, "expected.csv").is_file():
        parser.error(f"set EMBERPLAN_REFERENCE_DATA to a folder that holds evacuation/{part}/expected.csv")
    return Path(data, "evacuation")


def load_ladder(folder: Path) -> list[Scenario]:
    """The rungs of each ladder, and then each place as a family of its own."""
    places = [*sorted(folder.glob("places/*.yaml")), *folder.glob("maldon/maldon.yaml")]
    return [
        *(rung for name in LADDERS for rung in _rungs(folder / name)),
        *(Scenario(path, path.stem, path.stem) for path in places),
    ]


def _rungs(folder: Path) -> list[Scenario]:
    if not folder.is_dir():
        return []
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        known = {
            row["name"]: (Fraction(row["distress"]), int(row["length"]), int(row["lost"]))
            for row in csv.DictReader(file)
        }
    paths = sorted(folder.glob("*.yaml"))
    return [Scenario(path, folder.name, path.name[:3], *known.get(path.stem, ())) for path in paths]


def failures(records: list[Record], compiles: Mapping[str, Run]) -> Iterator[str]:
    yield from ladder_command.faults(records, TARGETS, MOST_SECONDS)
    for record in records:
        answer, where = record.run.answer, f"{record.contestant} on {record.scenario.path.stem}"
        if record.contestant in PEERS and answer.status == "crashed":
            yield f"{where} crashed, so nothing was compared"
        if record.contestant != NATIVE:
            continue
        if most_gap := MOST_GAPS.get(record.scenario.rung):
            if answer.cost is None or answer.lost_bound != answer.lost:
                yield f"{where} does not prove lost"
            if answer.cost is None or answer.cost > (1 + most_gap) * (answer.bound or 0):
                yield f"{where} is not within {100 * most_gap:g}% of its bound"
            if record.run.peak_mb > ladder_command.MOST_MB:
                yield f"{where} takes too much memory"
        for peer in (one for one in records if one.contestant in PEERS and one.scenario == record.scenario):
            if _rank(peer.run.answer) < _rank(answer):
                yield f"{where} has a worse plan than {peer.contestant}"
    for name, run in compiles.items():
        if run.answer.status != "compiled" or run.seconds >= MOST_SECONDS_TO_COMPILE:
            yield f"{name} is not read and compiled in under {MOST_SECONDS_TO_COMPILE} s"


def _rank(answer: Answer) -> tuple[float, ...]:
    return (math.inf,) if answer.cost is None else (answer.lost, answer.cost, answer.length)


def summarise(records: list[Record], compiles: Mapping[str, Run], time_limit: float) -> str:
    plans = {(one.scenario.path.stem, one.contestant): _plan_cell(one) for one in records}
    names, solvers = (dict.fromkeys(column) for column in zip(*plans, strict=True))
    rows = [[name, *(plans.get((name, solver)) for solver in solvers)] for name in names]
    more = [
        "Each plan's lost / distress / length by the referee, in bold if proved, or else with its bounds:",
        report.markdown_table(["Map", *solvers], rows),
        *(
            f"{name}: {run.answer.status} from its raw files, {run.seconds:.1f} s, {run.peak_mb:.0f} MB."
            for name, run in compiles.items()
        ),
    ]
    return ladder_command.summary(
        records, time_limit, ["highspy"] * ("highs" in solvers) + ["pyvrp"] * ("pyvrp" in solvers), more
    )


def _plan_cell(record: Record) -> str:
    answer = record.run.answer
    if answer.cost is None:
        return answer.status
    score = f"{answer.lost} / {answer.cost} / {answer.length}"
    if record.proved:
        return f"**{score}**"
    return score if answer.bound is None else f"{score} ({answer.lost_bound} / {answer.bound})"


def main(arguments: list[str] | None = None) -> int:
    out = Path("build/evacuation-ladder")
    parser = ladder_command.parser_for(__doc__, CONTESTANTS, "e04 f07a maldon", out)
    parser.set_defaults(solvers=[*TARGETS, *PEERS])
    options = parser.parse_args(arguments)
    scenarios = ladder_command.chosen(load_ladder(reference_folder(parser, "ladder")), options.rungs, parser)
    if {*options.solvers} <= {*PEERS} and all(one.family in REAL_FLEETS for one in scenarios):
        parser.error("the peers do not run on real fleets")
    peers = {name: replace(peer, leaves_out=REAL_FLEETS) for name, peer in PEERS.items()}
    records = ladder_command.run(CONTESTANTS | peers, scenarios, options)
    compiles = {
        place.rung: run_function(read_and_compile, str(place.path), kill_after=6 * MOST_SECONDS_TO_COMPILE)
        for place in scenarios
        if place.family not in LADDERS
    }
    summary = summarise(records, compiles, options.time_limit)
    return ladder_command.finish(records, summary, list(failures(records, compiles)), options)


if __name__ == "__main__":
    sys.exit(main())
