"""An evacuation plan in words."""

from collections.abc import Iterator

from ...core.results import Result
from ...domains.evacuation.referee import replay
from ...domains.evacuation.rules import EvacuationProblem, Plan
from .text import printable, table
from .view import View


def _plan_lines(problem: EvacuationProblem, plan: Plan) -> Iterator[str]:
    for truck, day in enumerate(replay(problem, plan)):
        yield f"Truck {truck}"
        rows = [["Turn", "Stop", "At", "Load"]]
        for call in day:
            stop = f"shelter {call.shelter}" if call.group is None else f"group {call.group}"
            rows.append([str(call.ends), stop, printable(call.place), str(call.load)])
        yield from table(rows, right=(0, 3))
        yield ""


def _trace_lines(problem: EvacuationProblem, result: Result) -> Iterator[str]:
    yield from ()


VIEW = View(cost_name="distress", length_unit="turn", plan_lines=_plan_lines, trace_lines=_trace_lines)
