"""Restates a CP-SAT model as an integer linear program, so that the rules are written in `models/` alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import wrap
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel

from ...adapters.outputs.linear_files import Column, LinearProgram, Row
from ...adapters.submissions.solution_files import mark_of
from ...core.budget import TooLargeError
from ...core.model_files import SIGNATURE, ModelText, Subject

Spelling = Callable[[LinearProgram], Iterable[str]]

# Solvers take a value within a millionth of a whole number for whole.
_SAFE_WEIGHT = 10**6


class _Range(NamedTuple):
    """least <= the sum of the terms <= most, if all the conditions hold."""

    terms: dict[int, int]
    least: int
    most: int
    conditions: Sequence[int] = ()


@contextmanager
def refusals_reworded() -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        raise TooLargeError(str(error).replace("CP-SAT model", "model")) from None


def linear_text(model: CpModel, subject: Subject, legend: str, spell: Spelling) -> ModelText:
    """The model's name gives its objective.

    A variable keeps only the ends of its domain, so a constraint must rule out any gap between them.
    """
    proto = model.proto
    costs = dict(zip(proto.objective.vars, proto.objective.coeffs, strict=True))
    columns = [
        Column(variable.name or f"constant{at}", min(variable.domain), max(variable.domain), costs.get(at, 0))
        for at, variable in enumerate(proto.variables)
    ]
    # Formats differ on the sign of a constant in the objective, so this column carries it.
    columns.append(Column(mark_of(subject), 1, 1, round(proto.objective.offset)))
    ranges = (each for constraint in proto.constraints for each in _ranges(constraint))
    rows = [row for each in ranges for row in _rows(each, columns)]
    rows.append(Row({len(columns) - 1: 1}, "=", 1))  # or a reader may drop the column as unused

    exact = "inexactly" not in model.name
    notes = (
        f"{SIGNATURE}: the plans of at most {subject.horizon} turns, as an integer linear program.",
        f"Objective, {model.name}.",
        _exactness(exact, max(costs.values(), default=0)),
        "Set the solver's relative gap to 0, or it may stop short of the optimum.",
        legend,
        f"{columns[-1].name} is always 1. By it `emberplan verify` knows a solution of this model.",
    )
    program = LinearProgram([line for note in notes for line in wrap(note, 100)], columns, rows)
    return ModelText(
        text="\n".join(spell(program)) + "\n",
        objective=model.name,
        exact=exact,
        variables=len(columns),
        constraints=len(rows),
    )


def _exactness(exact: bool, largest_weight: int) -> str:
    if not exact:
        return "It is not exact: the true weights pass double precision, so its optimum may not be the best."
    note = (
        "It is exact within the horizon: all numbers are whole and fit double precision, and the weights "
        "put each aim before the next. A longer plan may be better."
    )
    if largest_weight >= _SAFE_WEIGHT:
        note += f" With weights up to {largest_weight}, a solver's tolerances may hide a small difference."
    return note


def _ranges(constraint: Any) -> Iterator[_Range]:
    conditions = list(constraint.enforcement_literal)
    if constraint.has_linear() and len(constraint.linear.domain) == 2:
        linear = constraint.linear
        least, most = linear.domain
        yield _Range(dict(zip(linear.vars, linear.coeffs, strict=True)), least, most, conditions)
    elif constraint.has_exactly_one():
        yield _counting(constraint.exactly_one.literals, 1, 1)._replace(conditions=conditions)
    elif constraint.has_at_most_one():
        yield _counting(constraint.at_most_one.literals, 0, 1)._replace(conditions=conditions)
    elif constraint.has_bool_or():
        yield _clause(constraint.bool_or.literals, conditions)
    elif constraint.has_bool_and():
        yield from (_clause([literal], conditions) for literal in constraint.bool_and.literals)
    else:
        raise NotImplementedError(f"no linear form is known for {constraint}")


def _clause(literals: Iterable[int], conditions: Iterable[int]) -> _Range:
    ways = [*literals, *(~condition for condition in conditions)]
    return _counting(ways, 1, len(ways))


def _counting(literals: Iterable[int], least: int, most: int) -> _Range:
    """Of how many literals hold. The literal ~x counts as 1 - x."""
    terms: dict[int, int] = defaultdict(int)
    negated = 0
    for literal in literals:
        terms[max(literal, ~literal)] += 1 if literal >= 0 else -1
        negated += literal < 0
    return _Range(terms, least - negated, most - negated)


def _rows(wanted: _Range, columns: Sequence[Column]) -> Iterator[Row]:
    """A limit that the columns' bounds already keep needs no row."""
    terms = wanted.terms or {len(columns) - 1: 0}
    ends = [(factor * columns[at].least, factor * columns[at].most) for at, factor in terms.items()]
    lowest, highest = sum(map(min, ends)), sum(map(max, ends))
    if wanted.least == wanted.most and not wanted.conditions:
        yield Row(terms, "=", wanted.least)
        return
    if wanted.least > lowest:
        yield _loosened(Row(terms, ">=", wanted.least), wanted.conditions, lowest - wanted.least)
    if wanted.most < highest:
        yield _loosened(Row(terms, "<=", wanted.most), wanted.conditions, highest - wanted.most)


def _loosened(row: Row, conditions: Sequence[int], slack: int) -> Row:
    """The "big M" form: each condition that fails moves the limit by `slack`, to where it always holds."""
    if not conditions:
        return row
    failures = _counting((~condition for condition in conditions), 0, 0)
    terms = dict(row.terms)
    for at, factor in failures.terms.items():
        terms[at] = terms.get(at, 0) - slack * factor
    return Row(terms, row.sense, row.limit - slack * failures.least)
