"""What `verify` prints of an evacuation plan: its breaches, or what it can stand."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from ...core.breaches import Breach, Holding, Rule, Tolerance
from ...domains.evacuation.titles import title
from .text import counted, printable, table


def holding_lines(holding: Holding) -> Iterator[str]:
    if holding.tolerance:
        yield from _tolerance_lines(holding.tolerance)
    elif holding.breaches and holding.breaches[0].rule != "other-scenario":  # that finding says all
        yield from _breach_lines(holding.breaches)
    for fire in holding.fires:
        verdict = "it does not hold" if fire.breaches else "it holds"
        yield ""
        yield f"Under the fire '{printable(fire.name or '')}' alone, {verdict}:"
        yield from (f"  {line}" for line in holding_lines(fire))


def _breach_lines(breaches: Sequence[Breach]) -> Iterator[str]:
    """Rule by rule, so that late groups are not lost among closed roads."""
    breaches = sorted(breaches, key=lambda breach: get_args(Rule).index(breach.rule))
    tally = ", ".join(f"{count:,} {rule}" for rule, count in Counter(one.rule for one in breaches).items())
    yield f"{len(breaches):,} breach{'es' * (len(breaches) > 1)}: {tally}"
    rows = [("rule", "by", "turn", "truck", "stop", "road"), *map(_row, breaches)]
    yield from table(
        list(zip(*(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True))
    )


def _row(breach: Breach) -> tuple[str, ...]:
    turn = "" if breach.turn is None else f"{breach.turn}" + (f" ({breach.time})" if breach.time else "")
    cells = breach.rule, _amount(breach), turn, _truck(breach), _stop(breach), breach.stretch or ""
    return tuple(map(printable, cells))


def _amount(breach: Breach) -> str:
    if breach.minutes is not None:
        return f"{math.ceil(round(10 * breach.minutes, 1)) / 10:,.1f} min"
    if not breach.people or breach.rule in ("unknown-way", "no-open-way"):
        return ""
    return f"{breach.people:,} {'person' if breach.people == 1 else 'people'}"


def _truck(breach: Breach) -> str:
    return "" if breach.truck is None else title("truck", breach.truck, breach.truck_name)


def _stop(breach: Breach) -> str:
    if breach.group is not None:
        return title("group", breach.group, breach.group_name or breach.place)
    return (
        ""
        if breach.shelter is None
        else title("shelter", breach.shelter, breach.shelter_name or breach.place)
    )


def _tolerance_lines(tolerance: Tolerance) -> Iterator[str]:
    if tolerance.delay is None:
        yield "It holds however late the trucks set out."
    elif tolerance.delay:
        late = f"{counted(tolerance.delay, 'turn')} ({tolerance.delay_minutes:,.10g} min)"
        yield f"It holds if all trucks set out up to {late} late."
    else:
        yield "It stands no delay."
    yield from _limit_lines(tolerance.delay_limit)
    if tolerance.speed is not None:
        key = "" if tolerance.speed_key is None else f" (speed: {tolerance.speed_key:.10g})"
        holds = f"It holds if the fire is up to {tolerance.speed:.10g} times as fast{key}."
        yield holds if tolerance.speed > 1 else "It stands no faster fire."
    elif tolerance.has_fire:
        yield "It holds however fast the fire is."
    yield from _limit_lines(tolerance.speed_limit)


def _limit_lines(breach: Breach | None) -> Iterator[str]:
    if breach is None:
        return
    if breach.stretch:
        what = f"{breach.stretch}, for {_truck(breach)} on its way to {_stop(breach)}"
    elif breach.rule == "deadline":
        what = f"the deadline of {_stop(breach)}, for {_truck(breach)}"
    else:
        what = f"the horizon, for {_truck(breach)}" if breach.rule == "horizon" else breach.message
    yield f"  First to give way: {printable(what)}."
