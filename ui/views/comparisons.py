"""A comparison of solvers as a table for people, and as rows for a CSV file."""

from collections.abc import Iterable, Iterator, Sequence

from ...core.experiments import ComparedResult
from ...core.results import scenario_behind
from .effort import effort_text, efforts, search_totals
from .text import counted, decimal, facts, method_title, table
from .view import view_of

Comparison = tuple[str, Sequence[ComparedResult]]  # a scenario's path, and its runs

CSV_HEADER = (
    *("name", "path", "solver", "heuristic", "status", "cost", "cost_exact", "excess", "length"),
    *("lower_bound", "horizon", "expanded", "variables", "constraints", "seconds", "reason", "conflict"),
    *("steps", "method", "nodes", "columns", "lost"),
    *("size", "size_unit", "trucks", "people", "branches", "conflicts", "deterministic_time"),
)


def run_title(run: ComparedResult) -> str:
    return method_title(run.method) + (f", {run.heuristic}" if run.heuristic else "")


def comparison_lines(runs: Sequence[ComparedResult]) -> Iterator[str]:
    first, view = runs[0], view_of(runs[0].kind)
    yield first.name + (
        "" if first.horizon is None else f", within {counted(first.horizon, view.length_unit)}"
    )
    if size := first.scenario_size:
        counts = {size.size_unit: size.size, "trucks": size.trucks, "people": size.people}
        yield ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count is not None)
    heading = ["method", "heuristic", "status", view.cost_name, "excess", "length", "seconds", "effort"]
    rows = [heading, *map(_cells, runs)]
    if any(run.lost for run in runs):
        for row, lost in zip(rows, ["lost", *(run.lost for run in runs)], strict=True):
            row.insert(3, "-" if lost is None else str(lost))
    yield from table(rows, right=range(len(heading))[-4:-1])
    notes = [(run_title(run), note) for run in runs for note in (run.reason, run.conflict) if note]
    if first.reason and [note for _, note in notes] == [first.reason] * len(runs):
        notes = [("Every run", first.reason)]
    if notes:
        yield ""
        yield from facts(notes)


def excess_text(run: ComparedResult) -> str:
    """As a share of the optimum, unless that is zero."""
    if run.excess is None or run.cost is None:
        return "-"
    if not run.excess or run.excess == run.cost:
        return f"{'+' if run.excess else ''}{decimal(run.excess)}"
    share = float(run.excess / (run.cost - run.excess))
    return f"{share:+.2%}" if share >= 0.0001 else "<0.01%"


def csv_rows(comparisons: Iterable[Comparison]) -> Iterator[list[object]]:
    for path, runs in comparisons:
        for run in runs:
            values = run.to_dict()
            values |= (values["model_size"] or {}) | (values["scenario_size"] or {}) | search_totals(run)
            values |= {"path": path, "excess": None if run.excess is None else float(run.excess)}
            yield [values.get(column) for column in CSV_HEADER]


def records(runs: Sequence[ComparedResult]) -> Iterator[dict[str, object]]:
    alone = ((scenario.path if (scenario := scenario_behind(run)) else "", [run]) for run in runs)
    return (dict(zip(CSV_HEADER, row, strict=True)) for row in csv_rows(alone))


def _cells(run: ComparedResult) -> list[str]:
    return [
        str(run.method),
        run.heuristic or "-",
        run.status,
        "-" if run.cost is None else view_of(run.kind).cost_text(run, run.cost),
        excess_text(run),
        "-" if run.length is None else str(run.length),
        f"{run.seconds:.3f}",
        effort_text(efforts(run)) or "-",
    ]
