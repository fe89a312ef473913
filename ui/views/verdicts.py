"""What `check` prints: a row for each scenario as it ends, and then the totals."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from ...core.results import CheckResult, Result, Verdict, is_proved
from .solution import lost_prefix
from .text import counted, method_title, printable, table_row
from .view import view_of

_HEADINGS = ("scenario", "verdict", "native", "CP-SAT", "finding")
_WIDEST_NAME = 40


class VerdictTable:
    """Its widths are fixed at the start, so that each row can be printed as soon as it is known."""

    def __init__(self, names_by_path: Mapping[str, str]) -> None:
        uses = Counter(names_by_path.values())
        self._namesakes = {path for path, name in names_by_path.items() if uses[name] > 1}
        labels = (path if path in self._namesakes else name for path, name in names_by_path.items())
        name_width = min(max(map(len, (_HEADINGS[0], *labels))), _WIDEST_NAME)
        self._widths = (name_width, max(map(len, Verdict)), len("60.00 s"), len("60.00 s"), 0)

    def heading(self) -> str:
        return self._row(*_HEADINGS)

    def lines(self, checked: CheckResult) -> Iterator[str]:
        seconds = [f"{result.seconds:.2f} s" for result in checked.results[:2]] or ["-", "-"]
        label = checked.path if checked.path in self._namesakes else checked.name
        yield self._row(label, checked.verdict, *seconds, finding(checked))
        if checked.difference:
            yield f"    the plan: {json.dumps(checked.difference.plan)}"
        elif checked.verdict in (Verdict.DISAGREE, Verdict.INCONCLUSIVE):
            for result in checked.results:
                yield from _details(method_title(result.method), result, checked.verdict)
        if again := checked.without_presolve:
            yield from _details(f"{method_title(again.method)} without presolve", again, checked.verdict)
        for warning in dict.fromkeys(warning for one in checked.results for warning in one.warnings or ()):
            yield f"    warning: {printable(warning)}"

    def _row(self, *cells: str) -> str:
        return table_row(cells, self._widths, right={2, 3})


def finding(checked: CheckResult, *, on_page: bool = False) -> str:
    if checked.verdict is Verdict.CERTIFIED:
        native = checked.results[0]
        fact = _proved_fact(native, on_page=on_page)
        return f"{native.method} proves {fact}, and the certificate passes; {checked.reason}"
    return checked.reason or _agreement(*checked.results, on_page=on_page)


def totals_line(verdicts: Counter[Verdict]) -> str:
    tally = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdicts[verdict])
    return f"{counted(verdicts.total(), 'scenario')}: {tally or 'nothing was checked'}"


def _agreement(*results: Result, on_page: bool) -> str:
    """Two answers can agree although one proves nothing, and then only the other is credited."""
    provers = [result for result in results if is_proved(result)]
    methods = [str(result.method) for result in provers]
    by = " and ".join(filter(None, (", ".join(methods[:-1]), methods[-1])))
    fact = _proved_fact(provers[0], on_page=on_page)
    if len(provers) == len(results):
        return f"both solvers prove {fact} ({by})"
    unproved = next(result for result in results if not is_proved(result))
    who = "CP-SAT proves" if len({result.solver for result in provers}) == 1 else "the other methods prove"
    if unproved.cost is None:
        return f"{method_title(unproved.method)} gave up, and {who} {fact} ({by})"
    return f"{who} {fact} ({by}); the search with your heuristic matches that, but is no proof"


def _proved_fact(result: Result, *, on_page: bool) -> str:
    within = "" if result.horizon is None else f" within the horizon of {result.horizon}"
    if result.cost is not None:
        return f"{_score(result, result.cost, on_page=on_page)}{within and ', the best'}{within}"
    says_no_more = not result.reason or (within and result.reason.startswith("no plan fits"))
    return f"that there is no plan{within}{'' if says_no_more else f': {result.reason}'}"


def _details(title: str, result: Result, verdict: Verdict) -> Iterator[str]:
    in_dispute = verdict is Verdict.DISAGREE
    parts = [str(result.status)]
    if result.cost is not None:
        parts.append(_score(result, result.cost, in_full=in_dispute))
    if result.lost_bound and result.lost_bound != result.lost:
        parts.append(f"at least {result.lost_bound} lost")
    if result.lower_bound is not None and result.lower_bound != result.cost:
        bound = view_of(result.kind).cost_text(result, result.lower_bound, in_full=in_dispute)
        parts.append(f"lower bound {bound}")
    yield f"    {title}: {', '.join(parts)}"
    for label, plan in (("plan", result.plan), ("illegal plan", result.rejected_plan)):
        if in_dispute and plan is not None:
            yield f"        {label}: {json.dumps(plan)}"


def _score(result: Result, cost: Fraction, *, in_full: bool = False, on_page: bool = False) -> str:
    view = view_of(result.kind)
    cost_text = view.cost_on_page if on_page else view.cost_text
    length = "" if result.length is None else f" in {counted(result.length, view.length_unit)}"
    return f"{lost_prefix(result)}{view.cost_name} {cost_text(result, cost, in_full=in_full)}{length}"
