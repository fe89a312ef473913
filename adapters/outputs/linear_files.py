"""Writes an integer linear program as free MPS or in CPLEX's LP format. Every number is a whole one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

_TERMS_A_LINE = 4  # some readers take at most 255 characters
_MPS_SENSES = {"<=": "L", "=": "E", ">=": "G"}


class Column(NamedTuple):
    name: str
    least: int
    most: int
    cost: int


class Row(NamedTuple):
    terms: dict[int, int]  # coefficients by the column's number; never empty
    sense: Literal["<=", "=", ">="]
    limit: int


@dataclass(frozen=True)
class LinearProgram:
    """The sum of the costs is minimised."""

    comments: Sequence[str]
    columns: Sequence[Column]
    rows: Sequence[Row]


def mps_lines(program: LinearProgram) -> Iterator[str]:
    yield from (f"* {comment}" for comment in program.comments)
    yield from ("NAME emberplan", "ROWS", " N objective")
    entries = [[f" {column.name} objective {column.cost}"] for column in program.columns]
    for number, row in enumerate(program.rows):
        yield f" {_MPS_SENSES[row.sense]} row{number}"
        for at, coefficient in row.terms.items():
            entries[at].append(f" {program.columns[at].name} row{number} {coefficient}")
    yield from ("COLUMNS", " MARKER 'MARKER' 'INTORG'")
    for of_column in entries:
        yield from of_column
    yield from (" MARKER 'MARKER' 'INTEND'", "RHS")
    yield from (f" limits row{number} {row.limit}" for number, row in enumerate(program.rows) if row.limit)
    yield "BOUNDS"
    for name, least, most, _ in program.columns:
        if least:
            yield f" LO bounds {name} {least}"
        yield f" UP bounds {name} {most}"
    yield "ENDATA"


def lp_lines(program: LinearProgram) -> Iterator[str]:
    def spelled(terms: dict[int, int]) -> str:
        parts = [f"{coefficient:+} {program.columns[at].name}" for at, coefficient in terms.items()]
        starts = range(0, len(parts), _TERMS_A_LINE)
        return "\n   ".join(" ".join(parts[start : start + _TERMS_A_LINE]) for start in starts)

    yield from (f"\\ {comment}" for comment in program.comments)
    costs = {at: column.cost for at, column in enumerate(program.columns) if column.cost}
    yield from ("Minimize", f" objective: {spelled(costs or {0: 0})}", "Subject To")
    for number, row in enumerate(program.rows):
        yield f" row{number}: {spelled(row.terms)} {row.sense} {row.limit}"
    yield "Bounds"
    yield from (f" {least} <= {name} <= {most}" for name, least, most, _ in program.columns)
    yield "Generals"
    yield from (f" {column.name}" for column in program.columns)
    yield "End"
