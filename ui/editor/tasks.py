"""What the page may ask of the solvers. A task yields its answers as it finds them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...checking.checking import check_scenario
from ...checking.settings import Settings, Watcher
from ...checking.solving import solve_scenario
from ...core.errors import ScenarioError
from ...core.results import PROVED_BEST
from ...core.scenario import Scenario
from ...experiments.search_recording import record_scenario
from ...kinds import KINDS
from ..views.search.page import search_data
from .answers import Answer, answer_of, checked_answer, words_within

Task = Callable[[Scenario, Settings, Watcher], Iterator[Answer]]


def _solving_with(solver: str | None) -> Task:
    def solve(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
        yield answer_of(scenario, solve_scenario(scenario, solver, settings, watcher))

    return solve


def _cross_check(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
    yield checked_answer(scenario, check_scenario(scenario, settings, watcher))


def _trade_off(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
    """The best plan, then the best that is shorter, and so on, until there is none or no proof."""
    longest = None
    while True:
        result = solve_scenario(scenario, None, settings, watcher)
        answer = answer_of(scenario, result)
        if result.status not in PROVED_BEST or not result.length:
            yield answer
            return
        horizons = range(result.length, (longest or result.length) + 1)  # the plan is the best at each
        yield answer | {"within": {at: words_within(scenario, result, at) for at in horizons}}
        longest = result.length - 1
        scenario = replace(scenario, horizon=longest)


TASKS: dict[str, Task] = {
    "native": _solving_with(None),
    "cpsat": _solving_with("cpsat"),
    "check": _cross_check,
    "trade-off": _trade_off,
}


def heuristics_of(kind: str) -> list[str]:
    """The built-in ones with which A* can be watched, the usual one first."""
    planning = KINDS[kind].planning
    if not (planning and planning.methods[0].records_search):
        return []
    return [name for name in planning.methods[0].heuristics if name != "auto"]


def searching_with(heuristics: Sequence[object], kind: str) -> Task:
    """Any other name is refused here, before Settings could take it for code to run."""
    built_in = heuristics_of(kind)
    if not built_in:
        raise ScenarioError(f"{kind} has no A* search to watch")
    if not 1 <= len(heuristics) <= 2 or not all(name in built_in for name in heuristics):
        raise ScenarioError(f"choose one or two of the heuristics {', '.join(built_in)}")

    def search(scenario: Scenario, settings: Settings, watcher: Watcher) -> Iterator[Answer]:
        chosen = [replace(settings, heuristic=str(name)) for name in heuristics]
        if heuristics[0] == built_in[0]:  # left unnamed, so that a simpler one may stand in
            chosen[0] = settings
        yield {"search": search_data(record_scenario(scenario, None, chosen, watcher))}

    return search
