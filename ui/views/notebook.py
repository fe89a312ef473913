"""Scenarios and answers as HTML for a notebook: the commands' own words, cut short where they are long."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch
from html import escape
from itertools import islice
from typing import Any

from ...core.certificates import Certificate, CertificateCheck
from ...core.experiments import Comparison, Sweep
from ...core.findings import AuditResult
from ...core.grades import VerifyResult, VerifyResults
from ...core.needs import Needs
from ...core.results import CheckResult, Result, Status, scenario_behind
from ...core.scenario import Scenario
from ...domains.wildfire.outcome import SimulationResult
from ...experiments.sweeps.points import WhatIf
from . import wildfire
from .audit import audit_lines
from .certificates import certificate_facts, check_facts
from .comparisons import comparison_lines
from .horizons import sweep_lines
from .kinds import VIEWS
from .needs import needs_lines
from .outlines import OUTLINES
from .solution import headline, summary
from .text import printable
from .verdicts import finding
from .view import view_of
from .what_if.words import what_if_lines

_MOST_ROWS, _MOST_LINES, _MOST_LETTERS = 30, 60, 400
_LEFT = ' style="text-align: left"'
_GRADE_COLUMNS = (
    "student",
    "map",
    "path",
    "verdict",
    "lost",
    "cost",
    "length",
    "gap",
    "first_mistake",
    "reason",
)


@singledispatch
def html_of(shown: object) -> str:
    return _pre([repr(shown)])


@html_of.register
def _scenario(scenario: Scenario) -> str:
    facts = [("Scenario", scenario.name), ("Kind", scenario.kind)]
    facts += [("Horizon", str(scenario.horizon))] * (scenario.horizon is not None)
    outline = OUTLINES[scenario.kind](scenario.problem)
    picture = _picture(scenario) if outline.has_picture else ""
    return _block(_facts(facts + outline.facts), _pre(outline.lines), picture)


@html_of.register
def _result(result: Result) -> str:
    plan: Iterable[str] = ()
    if (scenario := scenario_behind(result)) and result.plan is not None:
        plan = view_of(result.kind).plan_lines(scenario.problem, result.plan)
    warnings = [("Warning", warning) for warning in result.warnings or ()]
    return _block(_facts(summary(result) + warnings), _pre(plan))


@html_of.register
def _check(checked: CheckResult) -> str:
    facts = [
        ("Scenario", checked.name),
        ("Verdict", checked.verdict),
        ("Finding", finding(checked, on_page=True)),
    ]
    runs = [
        {"method": result.method, "answer": headline(result), "seconds": result.seconds}
        for result in checked.results
    ]
    return _block(_facts(facts), _table(runs))


@html_of.register
def _certificate(made: Certificate) -> str:
    return _block(_facts(summary(made.result) + certificate_facts(made)))


@html_of.register
def _certificate_check(checked: CertificateCheck) -> str:
    return _block(_facts(check_facts(checked)))


@html_of.register
def _sweep(sweep: Sweep) -> str:
    return _pre(sweep_lines(sweep), keeps_end=True)


@html_of.register
def _what_if(found: WhatIf) -> str:
    return _pre(what_if_lines(found), keeps_end=True)


@html_of.register
def _needs(found: Needs) -> str:
    return _pre(needs_lines(found), keeps_end=True)


@html_of.register
def _comparison(runs: Comparison) -> str:
    return _pre(comparison_lines(runs) if runs else ["no runs"], keeps_end=True)


@html_of.register
def _audit(found: AuditResult) -> str:
    return _pre(audit_lines(found), keeps_end=True)


@html_of.register
def _grades(grades: VerifyResults) -> str:
    rows = [{key: row[key] for key in _GRADE_COLUMNS if key in row} for row in grades.rows()]
    return _table(rows) or _pre(["no plans"])


@html_of.register
def _grade(grade: VerifyResult) -> str:
    return _grades(VerifyResults([grade]))


@html_of.register
def _simulation(result: SimulationResult) -> str:
    return _pre(wildfire.result_lines(result.require_run().problem, result), keeps_end=True)


def _picture(scenario: Scenario) -> str:
    unsolved = Result(name=scenario.name, kind=scenario.kind, solver="", status=Status.UNKNOWN)
    figure: Any = VIEWS[scenario.kind].plot(None, scenario.problem, unsolved)
    figure.suptitle("")
    return f'<img alt="The scenario" src="data:image/png;base64,{b64encode(figure._repr_png_()).decode()}">'


def _block(*parts: str) -> str:
    # The classes keep MathJax from reading what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _facts(pairs: Sequence[tuple[str, str]]) -> str:
    rows = [_cell("th", label) + _cell("td", value) for label, value in pairs[:_MOST_ROWS]]
    return _rows(rows, len(pairs))


def _table(records: Sequence[Mapping[str, Any]]) -> str:
    if not records:
        return ""
    rows = ["".join(_cell("td", value) for value in record.values()) for record in records[:_MOST_ROWS]]
    return _block(_rows(["".join(_cell("th", key) for key in records[0]), *rows], len(records)))


def _rows(rows: Sequence[str], count: int) -> str:
    rest = f"<p>and {count - _MOST_ROWS:,} more rows</p>" * (count > _MOST_ROWS)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>{rest}"


def _cell(tag: str, value: object) -> str:
    text = "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".") if type(value) is float else value
    return f"<{tag}{_LEFT}>{_text(str(text))}</{tag}>"


def _pre(lines: Iterable[str], *, keeps_end: bool = False) -> str:
    """A report ends in its summary, which is kept. A plan may be too long even to run through."""
    kept = list(lines if keeps_end else islice(lines, _MOST_LINES + 1))
    if len(kept) > _MOST_LINES and keeps_end:
        kept[_MOST_LINES // 2 : -_MOST_LINES // 2] = [f"… {len(kept) - _MOST_LINES:,} more lines"]
    elif len(kept) > _MOST_LINES:
        kept[-1] = "… the whole plan is in .plan"
    text = "\n".join(map(_text, kept)).rstrip()
    return text and f'<pre style="white-space: pre; overflow-x: auto">{text}</pre>'


def _text(text: str) -> str:
    return escape(printable(text[:_MOST_LETTERS])) + "…" * (len(text) > _MOST_LETTERS)
