"""Run the published minimum latency instances as evacuations. Exits 1 on a fault or a missed target."""

import argparse
import csv
import sys
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import ladder_command
import report
from climb import Record, Scenario
from evacuation_contestants import CONTESTANTS
from evacuation_ladder import NATIVE, reference_folder

SECONDS_TO_REACH = 15
MOST_CITIES_TO_PROVE = 70


def load(folder: Path) -> tuple[list[Scenario], dict[str, int]]:
    """Each is a family of its own, whose rung is its cities. Also what the distress adds to each latency."""
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    scenarios = [
        Scenario(
            folder / f"{row['name']}.yaml",
            row["name"],
            "".join(filter(str.isdigit, row["name"])),
            Fraction(row["distress"]),
        )
        for row in rows
    ]
    return scenarios, {row["name"]: int(row["offset"]) for row in rows}


def failures(short: list[Record], long: list[Record]) -> Iterator[str]:
    yield from ladder_command.faults([*short, *long], {}, {})
    for record in (one for one in short if one.contestant == NATIVE and not one.matches):
        yield f"{record.scenario.family} is not reached in {SECONDS_TO_REACH} s"
    for record in (one for one in long if not one.proved or one.run.peak_mb > ladder_command.MOST_MB):
        yield f"{record.scenario.family} is not proved"


def _cell(record: Record, offset: int) -> str:
    """In the paper's terms, and so without what boarding adds."""
    answer, published = record.run.answer, record.scenario.cost - offset
    if answer.cost is None or answer.lost:
        return "no whole tour"
    if record.proved:
        return f"**{answer.cost - offset}**, {record.run.seconds:.1f} s"
    above = f", {float((answer.cost - offset) / published - 1):.1%} above" * (not record.matches)
    return f"{answer.cost - offset}{above}" + (f" ({answer.bound - offset})" if answer.bound else "")


def main(arguments: list[str] | None = None) -> int:
    parser = ladder_command.parser_for(__doc__, CONTESTANTS, "eil att48", Path("build/evacuation-latency"))
    parser.set_defaults(solvers=[NATIVE, "cpsat", "routing", "pyvrp"])
    options = parser.parse_args(arguments)
    scenarios, offsets = load(reference_folder(parser, "latency") / "latency")
    scenarios = ladder_command.chosen(scenarios, options.rungs, parser)
    briefly = argparse.Namespace(**vars(options) | {"time_limit": min(SECONDS_TO_REACH, options.time_limit)})
    short = ladder_command.run(CONTESTANTS, scenarios, briefly)
    small = [
        one for one in short if one.contestant == NATIVE and int(one.scenario.rung) <= MOST_CITIES_TO_PROVE
    ]
    options.solvers = [NATIVE]
    again = ladder_command.run(CONTESTANTS, [one.scenario for one in small if not one.proved], options)
    records = [*short, *(replace(one, contestant=f"{NATIVE}, {options.time_limit:g} s") for one in again)]
    cells = {(one.scenario, one.contestant): _cell(one, offsets[one.scenario.family]) for one in records}
    solvers = list(dict.fromkeys(one.contestant for one in records))
    rows = [
        [one.family, one.cost - offsets[one.family], *(cells.get((one, solver)) for solver in solvers)]
        for one in scenarios
    ]
    text = (
        f"Each tour's latency after {briefly.time_limit:g} s, in bold if proved, or else with any bound:\n\n"
        f"{report.markdown_table(['Instance', 'Published', *solvers], rows)}\n"
    )
    long = [*(one for one in small if one.proved), *again]
    return ladder_command.finish(records, text, list(failures(short, long)), options)


if __name__ == "__main__":
    sys.exit(main())
