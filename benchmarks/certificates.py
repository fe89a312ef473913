"""Write and check a certificate for each scenario of some sets. Exits 1 if a target is missed."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import evacuation_evidence
import evacuation_ladder
import report
import rescue_evidence
import rescue_ladder
from certificate_runs import METHOD, check, is_full, write
from climb import kill_time
from measure import above_zero, run_function
from our_contestants import warm_up

import emberplan
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.rules import MAX_PEOPLE, MAX_SIDE, MAX_TRUCKS

HEADER = ["Set", "Scenario", "Claim", "Nodes", "Write s", "Check s", "Peak MB", "kB", "Target", "Reason"]
LEAST_SHARE = 0.99
TARGETS = {
    "ladder": ".*",
    "rules": ".*",
    "evacuation": r"e0[1-5]|(?![ef]\d|maldon)",
    "hard": None,
    "largest": None,
}
SEEDED = {
    "seeded-rescue": rescue_evidence.draw,
    "seeded-rules": partial(rescue_evidence.draw, has_rules=True),
    "seeded-evacuation": evacuation_evidence.draw,
    "seeded-fleets": partial(evacuation_evidence.draw, has_fleet=True),
}


def paths_of(name: str, folder: Path) -> list[Path]:
    if name == "largest":
        size = {"height": MAX_SIDE, "width": MAX_SIDE, "trucks": MAX_TRUCKS, "people": MAX_PEOPLE}
        paths = {family: folder / f"{family}-{MAX_SIDE}.txt" for family in ("open", "maze")}
        for family, path in paths.items():
            path.write_text("\n".join(generate(family, seed=0, **size).rows), encoding="utf-8")
        return list(paths.values())
    if name == "evacuation":
        data = Path(os.environ["EMBERPLAN_REFERENCE_DATA"], "evacuation")
        return [one.path for one in evacuation_ladder.load_ladder(data)]
    if name == "rules":
        return [one.path for one in rescue_ladder.load_with_rules(folder)]
    return [one.path for one in (rescue_ladder.load_hard if name == "hard" else rescue_ladder.load_ladder)()]


def measure(name: str, path: Path, out: Path, limit: float) -> dict[str, object]:
    """Writing includes a first check. The second is in a process of its own, as a stranger's would be."""
    out.unlink(missing_ok=True)
    runs = [run_function(write, str(path), str(out), limit, kill_after=kill_time(limit))]
    runs.append(run_function(check, str(out), str(path), limit, kill_after=kill_time(limit)))
    written, checked = (run.answer for run in runs)
    is_met = all(run.answer.proved and run.process_seconds <= limit for run in runs)
    is_target = TARGETS[name] and re.match(TARGETS[name], path.stem)
    figures = [f"{run.process_seconds:.1f}" for run in runs]
    figures += [
        f"{max(run.peak_mb for run in runs):.0f}",
        out.stat().st_size // 1000 if out.exists() else None,
    ]
    verdict = ("met" if is_met else "MISSED") if is_target else None
    row = [name, path.stem, written.status, written.nodes, *figures, verdict, checked.note or written.note]
    return dict(zip(HEADER, row, strict=True))


def shortfalls(draw: Callable, numbers: range, limit: float) -> Iterator[str]:
    """A line for each scenario with no full certificate. As in the evidence, some get a horizon too."""
    for number in numbers:
        _, scenario, shortfall = draw(number)
        made = emberplan.certify(scenario, method=METHOD, time_limit=limit)
        if shortfall is not None and is_full(made.claim) and made.result.length:
            scenario = replace(scenario, horizon=max(0, made.result.length - shortfall))
            made = emberplan.certify(scenario, method=METHOD, time_limit=limit)
        if not is_full(made.claim):
            yield f"{scenario.name}: {made.why_weaker or made.result.reason}"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=[*TARGETS, *SEEDED], default=[*TARGETS, *SEEDED])
    parser.add_argument("--names", nargs="+", default=[""], help="only the files whose names begin so")
    parser.add_argument(
        "--count", type=above_zero(int), default=2000, help="of each seeded set (default 2000)"
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--time-limit", type=above_zero(float), default=60, help="seconds to write, and to check (default 60)"
    )
    options = parser.parse_args(arguments)
    if "evacuation" in options.sets and not os.environ.get("EMBERPLAN_REFERENCE_DATA"):
        parser.error("set EMBERPLAN_REFERENCE_DATA, or leave evacuation out of --sets")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in filter(TARGETS.__contains__, options.sets):
            warm_up()
            for path in paths_of(name, Path(folder)):
                if path.name.startswith(tuple(options.names)):
                    rows.append(measure(name, path, Path(folder, "certificate.json"), options.time_limit))
                    print(*rows[-1].values(), file=sys.stderr, flush=True)
    if rows:
        print(report.markdown_table(HEADER, [list(row.values()) for row in rows]), end="\n\n")
    is_missed = any(row["Target"] == "MISSED" for row in rows)
    for name in filter(SEEDED.__contains__, options.sets):
        numbers = range(options.first, options.first + options.count)
        weaker = list(shortfalls(SEEDED[name], numbers, options.time_limit))
        print(f"{name}: {len(numbers) - len(weaker)} of {len(numbers)} are full.", *weaker, sep="\n  ")
        is_missed |= len(weaker) > (1 - LEAST_SHARE) * len(numbers)
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
