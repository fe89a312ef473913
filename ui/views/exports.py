"""What `export-model` prints."""

from collections.abc import Iterator

from ...core.experiments import ExportedModel
from .text import counted, facts
from .view import view_of


def export_lines(exported: ExportedModel) -> Iterator[str]:
    files = " and ".join(filter(None, (exported.file, exported.domain_file)))
    pairs = [("Scenario", exported.name), ("Written to", files)]
    if exported.horizon is not None:
        why = (
            "the least that holds an optimum, as CP-SAT has proved" if exported.holds_optimum else "as given"
        )
        pairs.append(("Horizon", f"{counted(exported.horizon, view_of(exported.kind).length_unit)}, {why}"))
    size = f"{counted(exported.variables, 'variable')}, {counted(exported.constraints, 'constraint')}"
    if exported.domain_file:
        size = f"{counted(exported.variables, 'position atom')}, {counted(exported.constraints, 'action')}"
    return facts([*pairs, ("Model", size), ("Objective", exported.objective)])
