"""Which methods a run may use, given what the user named."""

from collections.abc import Sequence

from ..core.errors import ScenarioError
from ..kinds import CPSAT, Method, Planning
from .settings import ALL_METHODS, Settings

Chain = tuple[Method, ...]  # of one solver; each takes over where the one before cannot finish


def chain_to_solve(planning: Planning, solver: str | None, settings: Settings) -> Chain:
    if solver is not None and solver not in planning.solvers:
        raise ScenarioError(f"unknown solver {solver!r}; the solvers are: {', '.join(planning.solvers)}")
    if len(settings.methods) > 1 or ALL_METHODS in settings.methods:
        raise ScenarioError("solve takes one method; check and compare take several, or all")
    chain = tuple(named_methods(planning, settings)) or planning.solvers[solver or planning.native]
    if solver not in (None, chain[0].solver):
        raise ScenarioError(
            f"the method {chain[0].name} belongs to the solver {chain[0].solver}, not {solver}"
        )
    _require_own_options(planning, [chain], settings)
    return _taking_the_heuristic(planning, chain, settings)


def chains_to_check(planning: Planning, settings: Settings) -> list[Chain]:
    """A native chain and one of CP-SAT's, and then any other methods that were named."""
    named = named_methods(planning, settings)
    sides: dict[str, list[Chain]] = {
        solver: [(method,) for method in named if method.solver == solver]
        for solver in (planning.native, CPSAT)
    }
    if ALL_METHODS not in settings.methods and (others := [one for one in named if one.solver not in sides]):
        raise ScenarioError(
            f"the method {others[0].name} proves nothing, so check cannot use it; use compare"
        )
    native, cpsat = sides.values()
    if native:
        _taking_the_heuristic(planning, [chain[0] for chain in native], settings)
    else:
        native = [_taking_the_heuristic(planning, planning.solvers[planning.native], settings)]
    cpsat = cpsat or [planning.solvers[CPSAT]]
    _require_own_options(planning, [*native, *cpsat], settings)
    return [native[0], cpsat[0], *native[1:], *cpsat[1:]]


def named_methods(planning: Planning, settings: Settings) -> list[Method]:
    known = {method.name: method for method in planning.methods}
    if unknown := [name for name in settings.methods if name not in (*known, ALL_METHODS)]:
        raise ScenarioError(f"unknown method {unknown[0]!r}; the methods are: {', '.join(known)}")
    return [known[name] for name in (known if ALL_METHODS in settings.methods else settings.methods)]


def takes_heuristic(method: Method, settings: Settings) -> bool:
    if settings.user_heuristic:
        return method.takes_user_heuristic
    return settings.heuristic in (None, *method.heuristics)


def heuristics_of(methods: Sequence[Method]) -> list[str]:
    return list(dict.fromkeys(name for method in methods for name in method.heuristics))


def _require_own_options(planning: Planning, chains: Sequence[Chain], settings: Settings) -> None:
    for name in settings.own_options:
        if any(name in chain[0].own_options for chain in chains):
            continue
        owner = next((method.name for method in planning.methods if name in method.own_options), None)
        hint = f"it is for the method {owner}" if owner else "no method for this kind does"
        first = chains[0][0]
        who = f"method {first.name}" if settings.methods else f"solver {first.solver}"
        raise ScenarioError(f"the {who} does not take the option '{name}'; {hint}")


def _taking_the_heuristic(planning: Planning, methods: Sequence[Method], settings: Settings) -> Chain:
    if takers := tuple(method for method in methods if takes_heuristic(method, settings)):
        return takers
    siblings = planning.solvers[methods[0].solver]
    known = ", ".join(heuristics_of(siblings))
    if not known:
        raise ScenarioError(f"the solver {methods[0].solver} takes no heuristic")
    if owner := next((method for method in siblings if takes_heuristic(method, settings)), None):
        raise ScenarioError(f"that heuristic is for the method {owner.name}, not {methods[0].name}")
    if settings.user_heuristic:
        raise ScenarioError(f"for this kind the only heuristics are: {known}")
    raise ScenarioError(f"unknown heuristic {settings.heuristic!r}; the heuristics are: {known}")
