"""Takes contestants up a ladder of ever harder scenarios. It knows no kind of problem."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from measure import Answer, Run, run_function


@dataclass(frozen=True)
class Contestant:
    name: str
    solve: Callable[[str, float], Answer]  # given a scenario's path and a time limit
    never_gives_up: bool = False
    leaves_out: tuple[str, ...] = ()  # families


@dataclass(frozen=True)
class Scenario:
    path: Path
    family: str
    rung: str
    cost: Fraction | None = None  # the optimum, as far as it is known
    length: int | None = None
    lost: int = 0


@dataclass(frozen=True)
class Record:
    contestant: str
    scenario: Scenario
    run: Run

    @property
    def matches(self) -> bool | None:
        """False if the answer conflicts with the known optimum; None if it neither conflicts nor meets it."""
        answer, known = self.run.answer, self.scenario
        if known.cost is None:
            return None
        if (answer.bound or 0) > known.cost or (answer.lost_bound or 0) > known.lost:
            return False
        if answer.cost is None:
            return False if answer.status.startswith("infeasible") else None
        found, best = [answer.lost, answer.cost], [known.lost, known.cost]
        if answer.length is not None and known.length is not None:
            found, best = [*found, answer.length], [*best, known.length]
        return None if found > best and not answer.proved else found == best

    @property
    def proved(self) -> bool:
        """A proof of the wrong answer does not count."""
        return bool(self.run.answer.proved) and self.matches is not False


def kill_time(time_limit: float) -> float:
    """What a solver may take (10% and 3 s over its limit), and time to start and end a process."""
    return 1.1 * time_limit + 8


def climb(contestant: Contestant, scenarios: Sequence[Scenario], time_limit: float) -> Iterator[Record]:
    """Scenarios come in rung order. A contestant leaves a family after a rung on which it proves nothing."""
    abandoned = set(contestant.leaves_out)
    for (family, _), rung in groupby(scenarios, key=lambda scenario: (scenario.family, scenario.rung)):
        if family in abandoned:
            continue
        goes_on = contestant.never_gives_up
        for scenario in rung:
            path = str(scenario.path)
            run = run_function(contestant.solve, path, time_limit, kill_after=kill_time(time_limit))
            record = Record(contestant.name, scenario, run)
            goes_on |= record.proved
            yield record
        if not goes_on:
            abandoned.add(family)
