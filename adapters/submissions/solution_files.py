"""Reads the values that HiGHS or SCIP found for a model that was exported as MPS or LP."""

import math
import re
from collections.abc import Callable, Iterator

from ...core.errors import ScenarioError
from ...core.model_files import SIGNATURE, Subject
from ..outputs.output_kinds import beginning_with

_HIGHS_RAW = r"Model status\s*\n.*\n\s*# Primal solution values"
_HIGHS_PRETTY = r"Columns\s*\n +Index +Status"
_SCIP = r"solution status: |no solution available|objective value: +\S+\s*\n\S+ +\S+\s+\(obj:"
_OTHER_STYLES = r"(c )?Problem: .*\n(c )?Rows: |\d+ \d+ : Number of columns"
_MARK = re.compile(r"scenario_([0-9a-f]{8})_horizon_(\d{1,9})")
_TOLERANCE = 1e-4  # well above that with which solvers take a value for whole

SOLUTION = beginning_with("solution", f"{_HIGHS_RAW}|{_HIGHS_PRETTY}|{_SCIP}".encode())

_Entry = tuple[int, str, str]  # a line's number, a variable's name, and its value


def mark_of(subject: Subject) -> str:
    """The name of a variable that is always 1, and so stands in every solution file."""
    return f"scenario_{subject.fingerprint}_horizon_{subject.horizon}"


def nonzero_variables(text: str, subject: Callable[[], Subject]) -> list[str] | None:
    """None if the text is of neither solver. Raises ScenarioError unless it solves the subject's model."""
    entries = _entries(text)
    if entries is None:
        return None
    values = {name: _number(line, value) for line, name, value in entries}
    mark = next(filter(None, map(_MARK.fullmatch, values)), None)
    if mark is None:
        raise ScenarioError(
            "this solution has no variable named scenario_..._horizon_...: "
            "it is cut short, or its model did not come from export-model"
        )
    subject().require_same(mark[1], int(mark[2]))
    for name, value in values.items():
        if abs(value - round(value)) > _TOLERANCE:
            raise ScenarioError(
                f"this solution is fractional ({name:.60} is {value:g}), so it is no plan; "
                "solve the integer program, and not its linear relaxation"
            )
    return [name for name, value in values.items() if round(value)]


def _entries(text: str) -> Iterator[_Entry] | None:
    start = text.lstrip()[:1000]
    for opening, read in ((_HIGHS_RAW, _highs_raw), (_HIGHS_PRETTY, _highs_pretty), (_SCIP, _scip)):
        if re.match(opening, start):
            return read([line.strip() for line in text.splitlines()])
    if re.match(_OTHER_STYLES, start):
        raise ScenarioError(
            "this style of solution is not read; set HiGHS's write_solution_style to 0, 1 or 4"
        )
    if re.match(rf"[*\\] {SIGNATURE}", start):
        raise ScenarioError("this is the model itself; give the solution file that a solver writes for it")
    return None


def _highs_raw(lines: list[str]) -> Iterator[_Entry]:
    """The sparse style too, which gives a negative count and adds each column's number."""
    status = lines[lines.index("Model status") + 1]
    first = lines.index("# Primal solution values") + 1
    if lines[first : first + 1] in (["None"], ["Infeasible"]):
        raise _no_solution("HiGHS", status)
    headings = (re.match(r"# Columns -?(\d{1,9})", line) for line in lines)
    at, count = next(((at, int(found[1])) for at, found in enumerate(headings, 1) if found), (len(lines), 1))
    if at + count > len(lines):
        raise ScenarioError("this solution is cut short: it ends before its last variable")
    yield from _pairs(lines[at : at + count], at + 1)


def _highs_pretty(lines: list[str]) -> Iterator[_Entry]:
    """Of a row's cells only the index, the bounds and the name are always filled."""
    status = next((line.partition(":")[2].strip() for line in lines if line.startswith("Model status:")), "")
    if "Rows" not in lines:
        raise ScenarioError("this solution is cut short: it ends before its last variable")
    for at in range(lines.index("Columns") + 2, lines.index("Rows")):
        cells = lines[at].split()
        numbers = [cell for cell in cells[:-1] if not cell[0].isupper()]
        if len(numbers) < 4 or status == "Infeasible":
            raise _no_solution("HiGHS", status)
        yield at + 1, cells[-1], numbers[3]


def _scip(lines: list[str]) -> Iterator[_Entry]:
    status = next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("solution status:")), ""
    )
    first = next((at for at, line in enumerate(lines, 1) if line.startswith("objective value:")), None)
    if first is None:
        raise _no_solution("SCIP", status)
    yield from _pairs(lines[first:], first + 1)


def _pairs(lines: list[str], first_number: int) -> Iterator[_Entry]:
    for number, line in enumerate(lines, first_number):
        if line:
            name, value, *_ = *line.split(), ""
            yield number, name, value


def _number(line: int, text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ScenarioError(f"line {line}: a variable's name and its value are expected here")


def _no_solution(solver: str, status: str) -> ScenarioError:
    """Such a file may name neither scenario nor horizon, so it cannot count as "there is no plan"."""
    if "infeasible" in status.lower():
        return ScenarioError(
            f"this holds no plan: {solver} found its model infeasible, so none fits that model's horizon"
        )
    return ScenarioError(
        f"this holds no plan: {solver} found no solution" + f" ({status:.60})" * bool(status)
    )
