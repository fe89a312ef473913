"""Times as outputs give them: of day where there is a clock, and otherwise from turn 0."""

from .clock import time_at
from .rules import EvacuationProblem


def time_of(problem: EvacuationProblem, turn: int) -> str:
    """With seconds, if any turn needs them."""
    with_seconds = bool(problem.turn_seconds % 60 or (problem.clock or 0) % 60)
    return time_after(problem, turn * problem.turn_seconds, with_seconds=with_seconds)


def time_after(problem: EvacuationProblem, seconds: int, *, with_seconds: bool = True) -> str:
    """Such as 0:30 without a clock, and 16:20 or 00:10 next day with one."""
    minutes, rest = divmod((problem.clock or 0) + seconds, 60)
    time = f"{minutes // 60}:{minutes % 60:02}" if problem.clock is None else time_at(60 * minutes, 0)
    hours_and_minutes, space, day = time.partition(" ")
    return hours_and_minutes + f":{rest:02}" * with_seconds + space + day


def time_of_day(problem: EvacuationProblem, turn: int | None) -> str | None:
    return None if problem.clock is None or turn is None else time_of(problem, turn)


def moment(problem: EvacuationProblem, turn: int) -> str:
    """Such as "turn 30", or "16:20"."""
    return time_of_day(problem, turn) or f"turn {turn}"


def when(problem: EvacuationProblem, turn: int) -> str:
    """Such as "on turn 30", or "at 16:20"."""
    return f"{'on' if problem.clock is None else 'at'} {moment(problem, turn)}"


def turn_and_time(problem: EvacuationProblem, turn: int) -> str:
    """For findings on a plan, which is written in turns: "30", or "30 (16:20)"."""
    return str(turn) if problem.clock is None else f"{turn} ({time_of(problem, turn)})"
