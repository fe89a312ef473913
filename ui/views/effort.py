"""Each method's effort under its own name, and the models that CP-SAT solved."""

from collections.abc import Iterator, Mapping, Sequence

from ...core.claims import SolvedModel
from ...core.results import Result
from .text import table
from .view import view_of

DETERMINISTIC_TIME = "deterministic time"


def search_totals(result: Result) -> dict[str, float]:
    """CP-SAT's counts over all of its models, by their keys. Empty if it solved none."""
    keys = ("branches", "conflicts", "deterministic_time") if result.horizons else ()
    return {key: sum(getattr(model, key) for model in result.horizons) for key in keys}


def efforts(result: Result) -> dict[str, float]:
    """The measures that this run has. No two methods' counts are of the same thing unless named alike."""
    counts = {
        "states expanded": result.expanded if result.nodes is None else None,
        "tree nodes": result.nodes,
        "columns": result.columns,
        "repairs" if result.method == "min-conflicts" else "moves": result.steps,
    }
    totals = {key.replace("_", " "): total for key, total in search_totals(result).items()}
    return {name: count for name, count in counts.items() if count is not None} | totals


def effort_text(measures: Mapping[str, float]) -> str:
    return ", ".join(
        f"{name} {count:.3g}" if name == DETERMINISTIC_TIME else f"{name} {count:,}"
        for name, count in measures.items()
    )


def search_effort(result: Result) -> str:
    return effort_text({key.replace("_", " "): total for key, total in search_totals(result).items()})


def model_lines(result: Result) -> Iterator[str]:
    if models := [model for model in result.horizons if model.horizon is not None]:
        yield from model_table(result, models, {})
        yield ""


def model_table(result: Result, models: Sequence[SolvedModel], marks: Mapping[int, str]) -> Iterator[str]:
    """`result` says how the scenario's costs are written."""

    def bound(model: SolvedModel) -> str:
        cost = "-" if model.bound is None else view_of(result.kind).cost_text(result, model.bound)
        return f"lost {model.lost_bound}, {cost}" if model.lost_bound else cost

    heading = ["horizon", "model", "outcome", "bound", "variables", "constraints", "branches", "conflicts"]
    rows = [
        [
            *(str(model.horizon), model.model or "-", model.outcome, bound(model)),
            *(f"{n:,}" for n in (model.variables, model.constraints, model.branches, model.conflicts)),
            *(f"{model.seconds:.2f}", marks.get(model.horizon or 0, "")),
        ]
        for model in models
    ]
    return table([[*heading, "seconds", ""], *rows], right={0, 4, 5, 6, 7, 8})
