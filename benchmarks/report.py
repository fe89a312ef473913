"""A ladder's records as CSV, Markdown and a plot. It knows no kind of problem."""

import csv
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

from climb import Record
from measure import Answer

from emberplan.adapters.cores import usable_cores


def machine(packages: Iterable[str]) -> str:
    versions = ", ".join(f"{package} {version(package)}" for package in packages)
    system = f"{platform.system()} {platform.machine()}, {usable_cores()} cores"
    return f"{system}; Python {platform.python_version()}; {versions}"


def gap(answer: Answer) -> float | None:
    """How far the plan's cost lies above the bound, as a share of the bound."""
    return float(answer.cost / answer.bound - 1) if answer.cost is not None and answer.bound else None


def write_csv(records: Sequence[Record], path: Path) -> None:
    rows = [
        {
            "solver": record.contestant,
            "scenario": record.scenario.path.stem,
            "seconds": round(record.run.seconds, 3),
            "process_seconds": round(record.run.process_seconds, 3),
            "peak_mb": round(record.run.peak_mb),
            **vars(record.run.answer),
            "gap": gap(record.run.answer),
            "matches_expected": record.matches,
        }
        for record in records
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join("" if x is None else str(x) for x in line) + " |" for line in lines)


def summary_table(records: Sequence[Record]) -> str:
    rows = [
        [
            name,
            next((record.run.answer.proved for record in own if record.proved), "nothing"),
            sum(record.proved for record in own),
            len(own),
            sum(record.matches is False for record in own),
            f"{max(record.run.peak_mb for record in own):.0f}",
        ]
        for name, own in _by_contestant(records).items()
    ]
    return markdown_table(["Solver", "Proves", "Proved", "Tried", "Wrong", "Peak MB"], rows)


def rung_table(records: Sequence[Record]) -> str:
    """For each rung and contestant: how many maps it proved, and its slowest proof."""
    contestants = _by_contestant(records)
    rows = [
        [rung, *(_rung_cell([r for r in own if r.scenario.rung == rung]) for own in contestants.values())]
        for rung in dict.fromkeys(record.scenario.rung for record in records)
    ]
    return markdown_table(["Rung", *contestants], rows)


def time_ratio(records: Sequence[Record], ours: str, theirs: str, scenarios: Sequence[Path]) -> str:
    """Our total time as a share of theirs, stated only if we proved every scenario and they tried each."""
    chosen = _by_contestant([record for record in records if record.scenario.path in scenarios])
    own, other = chosen.get(ours, []), chosen.get(theirs, [])
    if not len(own) == len(other) == len(scenarios):
        return f"not measured, since {ours} and {theirs} did not both run all {len(scenarios)} maps"
    if unproved := sum(not record.proved for record in own):
        return f"none, since {ours} left {unproved} of {len(scenarios)} maps unproved"
    mine, peer = (sum(record.run.seconds for record in side) for side in (own, other))
    text = f"{mine / peer:.2f} ({ours} {mine:.1f} s, {theirs} {peer:.1f} s)"
    if stopped := sum(not record.proved for record in other):
        return f"at most {text}, since {theirs} left {stopped} of {len(scenarios)} maps unproved"
    return text


def plot(records: Sequence[Record], time_limit: float, path: Path) -> None:
    """How many maps each contestant proves if it is given so many seconds for each."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    left = min(record.run.seconds for record in records) / 2
    right = max(time_limit, *(record.run.seconds for record in records))
    for (name, own), marker in zip(_by_contestant(records).items(), cycle("osD^v"), strict=False):
        proofs = [record.run for record in own if record.proved]
        times = sorted(run.seconds for run in proofs)
        axes.step(
            [left, *times, right],
            [*range(len(times) + 1), len(times)],
            where="post",
            marker=marker,
            markersize=4,
            markevery=slice(1, -1),
            label=f"{name}: {proofs[0].answer.proved if proofs else 'nothing proved'}",
        )
    axes.set(xscale="log", xlim=(left, right), ylim=(0, None), xlabel="Seconds allowed for each map")
    axes.set_ylabel(f"Maps proved, of {len({record.scenario for record in records})}")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", frameon=False)
    figure.savefig(path, dpi=120)


def _by_contestant(records: Sequence[Record]) -> dict[str, list[Record]]:
    names = dict.fromkeys(record.contestant for record in records)
    return {name: [record for record in records if record.contestant == name] for name in names}


def _rung_cell(records: Sequence[Record]) -> str:
    if not records:
        return ""
    times = [record.run.seconds for record in records if record.proved]
    gaps = [gap(record.run.answer) for record in records if not record.run.answer.proved]
    parts = [f"{len(times)}/{len(records)}"]
    if times:
        parts.append(f"{max(times):.2f} s")
    if gaps and None not in gaps:
        parts.append(f"gap {max(gaps):.1%}")
    if wrong := sum(record.matches is False for record in records):
        parts.append(f"{wrong} wrong")
    return ", ".join(parts)
