"""A horizon sweep as a table for people, and as rows for a CSV file."""

from collections.abc import Iterable, Iterator

from ...core.experiments import HorizonPoint, Sweep
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result, Verdict, model_as_dict
from .effort import model_table
from .text import counted, facts, method_title, table
from .view import view_of

_FINDINGS = ("first_feasible", "first_optimal", "first_proving", "proof_horizon")
CSV_HEADER = (
    *("name", "path", "horizon", "status", "cost", "cost_exact", "length", "verdict", "mark"),
    *("native_status", "native_cost_exact", "native_length", "native_seconds", "native_expanded"),
    *("cpsat_status", "cpsat_cost_exact", "cpsat_length", "cpsat_seconds", "cpsat_variables"),
    *("cpsat_constraints", "reason", "native_method", "cpsat_method"),
    *("lost", "native_lost", "cpsat_lost"),
    *_FINDINGS,
    *("open_outcome", "open_lost_bound", "open_bound", "open_bound_exact", "open_variables"),
    *("open_constraints", "open_seconds", "open_branches", "open_conflicts", "open_deterministic_time"),
)


def sweep_lines(sweep: Sweep) -> Iterator[str]:
    unlimited = sweep.unlimited
    if unlimited is None:
        yield from facts([("Scenario", sweep.name), ("Verdict", f"{sweep.verdict}: {sweep.reason}")])
        return
    view, native = view_of(unlimited.results[0].kind), method_title(unlimited.results[0].method)
    points = (*sweep.points, unlimited)
    heading = ["horizon", view.cost_name, "length", "verdict", native, "nodes", "CP-SAT", "variables"]
    rows = [[*heading, "constraints", ""], *([*_cells(point), mark(sweep, point)] for point in points)]
    right, aim = {0, 2, 4, 5, 6, 7, 8}, view.cost_name
    if any(point.lost for point in points):
        losses = ["lost", *("-" if point.lost is None else str(point.lost) for point in points)]
        rows = [[row[0], lost, *row[1:]] for row, lost in zip(rows, losses, strict=True)]
        right, aim = {0, *(column + 1 for column in right)}, f"lost, and then the least {aim},"
    yield f"{sweep.name}: the least {aim} at each horizon"
    yield from table(rows, right=right)
    yield ""
    if sweep.open_models:
        yield "The open-ended model at each horizon, whose bound holds for plans of any length"
        marks = {sweep.first_proving: "first proving"} if sweep.first_proving else {}
        yield from model_table(unlimited.results[0], sweep.open_models, marks)
        yield ""
    troubles = [(_title(point), _trouble(point)) for point in points if point.verdict is not Verdict.AGREE]
    yield from facts([*troubles, *_findings(sweep, unlimited, view.length_unit)])


def mark(sweep: Sweep, point: HorizonPoint) -> str:
    firsts = {"feasible": sweep.first_feasible, "optimal": sweep.first_optimal}
    words = [word for word, horizon in firsts.items() if horizon is not None and horizon == point.horizon]
    return f"first {' and '.join(words)}" if words else ""


def csv_rows(sweeps: Iterable[Sweep]) -> Iterator[list[object]]:
    for sweep in sweeps:
        opened = {model.horizon: model_as_dict(model) for model in sweep.open_models}
        for point in sweep.points:
            values = point.to_dict()
            native, cpsat, *_ = values["results"]
            values |= {"name": sweep.name, "path": sweep.path, "mark": mark(sweep, point)}
            values |= {f"native_{key}": value for key, value in native.items()}
            values |= {f"cpsat_{key}": value for key, value in (cpsat | (cpsat["model_size"] or {})).items()}
            values |= {f"open_{key}": value for key, value in opened.get(point.horizon, {}).items()}
            values |= {key: getattr(sweep, key) for key in _FINDINGS}
            yield [values.get(column) for column in CSV_HEADER]


def records(sweep: Sweep) -> Iterator[dict[str, object]]:
    return (dict(zip(CSV_HEADER, row, strict=True)) for row in csv_rows([sweep]))


def _cells(point: HorizonPoint) -> list[str]:
    native, cpsat, *_ = point.results
    size = cpsat.model_size
    return [
        "none" if point.horizon is None else str(point.horizon),
        _cost(point),
        "-" if point.length is None else str(point.length),
        point.verdict,
        f"{native.seconds:.2f} s",
        "-" if native.expanded is None else f"{native.expanded:,}",
        f"{cpsat.seconds:.2f} s",
        f"{size.variables:,}" if size else "-",
        f"{size.constraints:,}" if size else "-",
    ]


def _cost(answer: HorizonPoint | Result) -> str:
    if answer.cost is None:
        return "no plan" if answer.status in PROVED_IMPOSSIBLE else "unknown"
    results = (answer,) if isinstance(answer, Result) else answer.results
    result = next((result for result in results if result.plan is not None), results[0])
    cost = view_of(result.kind).cost_text(result, answer.cost)
    if answer.status in PROVED_BEST:
        return cost
    # A plan that saves more may cost more, so this one's cost bounds nothing.
    return f"{cost}, not proved" if answer.lost else f"at most {cost}"


def _title(point: HorizonPoint) -> str:
    return "With no horizon" if point.horizon is None else f"At horizon {point.horizon}"


def _trouble(point: HorizonPoint) -> str:
    answers = ", ".join(
        f"{method_title(result.method)} says {_cost(result)}"
        + f" with {result.lost} lost" * bool(result.lost)
        for result in point.results
    )
    return f"{answers}; {point.reason}"


def _findings(sweep: Sweep, unlimited: HorizonPoint, unit: str) -> Iterator[tuple[str, str]]:
    def turns(count: int | None, otherwise: str = "not proved") -> str:
        return otherwise if count is None else counted(count, unit)

    if unlimited.verdict is Verdict.AGREE and unlimited.cost is None:
        yield "First feasible", f"none, as no plan exists: {unlimited.results[0].reason}"
    else:
        in_range = "not proved by this range of horizons" if sweep.verdict is Verdict.AGREE else "not proved"
        yield "First feasible", turns(sweep.first_feasible, in_range)
        yield "First optimal", turns(sweep.first_optimal)
    if sweep.open_models:
        yield "First proving", turns(sweep.first_proving, "not proved by this range of horizons")
    if sweep.proof_horizon is not None:
        yield (
            "Proof horizon",
            f"{turns(sweep.proof_horizon)}, where CP-SAT's own run ended",
        )
    points = (*sweep.points, unlimited)
    yield "Methods", ", ".join(dict.fromkeys(str(one.method) for point in points for one in point.results))
    yield "Verdict", sweep.verdict
