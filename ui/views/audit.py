"""What `audit` prints."""

from collections.abc import Iterator
from itertools import zip_longest

from ...core.findings import AuditResult
from .text import counted, exact, facts


def audit_lines(found: AuditResult) -> Iterator[str]:
    scope = (
        "a sample, since the scenario is too large or time ran out"
        if found.sampled
        else "all that can be reached"
    )
    clean = "no fault in this sample, which proves nothing" if found.sampled else "yes"
    too_high = f"NO: it overestimates in {counted(found.overestimates, 'state')}"
    too_steep = f"no: it falls too fast on {counted(found.inconsistencies, 'step')}"
    yield from facts(
        [
            ("Scenario", found.name),
            ("Heuristic", found.heuristic),
            ("States", f"{found.states:,} ({scope})"),
            ("Admissible", too_high if found.overestimates else clean),
            ("Consistent", too_steep if found.inconsistencies else clean),
            ("Nodes expanded", _effort(found)),
        ]
    )
    if high := found.overestimate:
        yield ""
        yield f"The smallest overestimate: it says {high.estimate:.10g}, but {exact(high.true_cost)} remains."
        yield from (f"  {row}" for row in high.state)
    if steep := found.inconsistency:
        yield ""
        yield (
            f"The smallest inconsistency: it falls from {steep.estimate:.10g} to "
            f"{steep.successor_estimate:.10g} on a step that costs {exact(steep.step_cost)}."
        )
        for before, after, arrow in zip_longest(steep.state, steep.successor, ["->"], fillvalue=""):
            yield f"  {before:{max(map(len, steep.state))}}  {arrow:2}  {after}"


def _effort(found: AuditResult) -> str:
    own, zero = found.expanded, found.expanded_with_zero
    if own is None:
        return "unknown: the search was stopped at a limit"
    if zero is None:
        return f"{own:,}; with the heuristic zero the search was stopped at a limit"
    share = f" ({abs(zero - own) / zero:.0%})" if zero else ""
    change = "saves" if own <= zero else "adds"
    return f"{own:,}, against {zero:,} with the heuristic zero: it {change} {abs(zero - own):,}{share}"
