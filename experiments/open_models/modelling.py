"""Opens a scenario's whole CP-SAT model to a user's constraints and objective."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ...checking.compiling import compiled_of
from ...checking.loading import ScenarioLike, as_scenario
from ...checking.refereeing import attempt, require_sound
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ...core.budget import TooLargeError
from ...core.constraints import Cell
from ...core.errors import ScenarioError
from ...core.results import Result
from ...core.scenario import Scenario
from ...kinds import CPSAT, KINDS, Method, Planning

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr, LinearExprT


class OpenModel:
    """Every plan within a horizon. Add constraints or an objective to `cp_model`, then call `solve`.

    pickup_turn[i]: the turn on which `result.people[i]` is picked up; horizon + 1 if they are left behind.
    left_behind[i]: whether they are.
    occupied[(row, col), turn]: whether a truck stands there when that turn is over. Turn 0 is the start.
    move[(row, col), letter, turn]: whether a truck that begins that turn there moves so, waits or exits.
    length: the turn on which the last truck exits.
    """

    def __init__(self, scenario: Scenario, planning: Planning, horizon: int, handles: Any) -> None:
        self._scenario, self._planning, self._horizon, self._handles = scenario, planning, horizon, handles
        self._variables_solved = 0
        self._take_handles(handles)

    def _take_handles(self, handles: Any) -> None:
        self.pickup_turn: tuple[IntVar, ...] = handles.pickup_turn
        shared = handles.handles  # all that a constraint's `post` is given, so that it can be tried here
        self.left_behind: tuple[IntVar, ...] = shared.left_behind
        self.occupied: Mapping[tuple[Cell, int], IntVar] = shared.occupied
        self.move: Mapping[tuple[Cell, str, int], IntVar] = shared.move
        self.pickup: Mapping[tuple[Cell, int], IntVar] = shared.pickup
        self.fetched_by: Mapping[tuple[Cell, Cell], IntVar] = shared.fetched_by
        self.length: IntVar = shared.length
        self.turns: range = shared.turns
        self.cells: tuple[Cell, ...] = shared.cells
        self.people: tuple[Cell, ...] = shared.people
        self.trucks: tuple[Cell, ...] = shared.trucks
        self.visited_later: Callable[[Cell], IntVar] = shared.visited_later
        self.changes_on: Callable[[int], None] = shared.changes_on

    @property
    def cp_model(self) -> "CpModel":
        model: CpModel = self._handles.cp_model
        return model

    @property
    def horizon(self) -> int:
        return self._horizon

    def solve(self, *, time_limit: float | None = DEFAULT_TIME_LIMIT, seed: int = 0) -> Result:
        """The best plan of the model as it now stands, replayed by the referee. The model is left as it is.

        The status speaks of this model, and `changes` says how that differs from the scenario's own.
        """
        settings = Settings(horizon=self._horizon, time_limit=time_limit, seed=seed)
        method = Method(
            name="whole-model",
            solver=CPSAT,
            solve=self._handles.solve,
            honours_constraints=True,
            posts_constraints=True,
        )
        self._variables_solved = len(self.cp_model.proto.variables)
        run = require_sound(attempt(self._scenario, self._planning, (method,), settings, Watcher()))
        return run.result

    def value(self, expression: "LinearExprT") -> int:
        """What a variable or a linear expression comes to in the plan that `solve` last returned."""
        if self._handles.solver is None:
            raise ScenarioError("there are no values until solve() has returned a plan")
        if len(self.cp_model.proto.variables) != self._variables_solved:
            raise ScenarioError("variables were added after the last solve(), so solve again")
        return int(self._handles.solver.value(expression))

    def __repr__(self) -> str:
        proto = self.cp_model.proto
        size = f"{len(proto.variables):,} variables, {len(proto.constraints):,} constraints"
        return f"<OpenModel of {self._scenario.name!r} at the horizon {self._horizon}: {size}>"


class OpenEvacuation(OpenModel):
    """Every plan within a horizon. Groups, shelters and trucks have the scenario's numbers, from 0.

    pickup_turn[g]: the turn on which group g is aboard; horizon + 1 if it is left behind.
    left_behind[g]: whether it is.
    drives[origin, destination, turn]: how many trucks go straight there, to end their stop on that turn.
        A place is ("group", g), ("shelter", s), or ("truck", k) for where that truck starts.
    lost, distress, length: the three objectives.
    """

    def _take_handles(self, handles: Any) -> None:
        self.pickup_turn, self.left_behind = handles.pickup_turn, handles.left_behind
        self.drives: Mapping[tuple[tuple[str, int], tuple[str, int], int], IntVar] = handles.drives
        self.lost: LinearExpr = handles.lost
        self.distress: LinearExpr = handles.distress
        self.length = handles.length


def build_model(scenario: ScenarioLike, horizon: int | None = None) -> OpenModel:
    """The CP-SAT model of every rescue or evacuation plan within `horizon`, which defaults to the scenario's.

    Raises ScenarioError on bad input, for another kind, with no horizon, and if the model is too large.
    """
    settings = Settings(horizon=horizon)
    loaded = as_scenario(scenario)
    planning = KINDS[loaded.kind].planning
    if planning is None or planning.open_model is None:
        hint = "; export_model writes this one's to a file" if planning and planning.plain_model else ""
        raise ScenarioError(
            f"{loaded.path}: build_model takes a rescue or an evacuation, not {loaded.kind}{hint}"
        )
    horizon = settings.options_for(loaded).horizon
    if horizon is None:
        raise ScenarioError(f"{loaded.path}: the model needs a horizon, the most turns that a plan may take")
    try:
        handles = planning.open_model(compiled_of(planning, loaded.problem), horizon)
    except TooLargeError as error:
        raise ScenarioError(f"{loaded.path}: at the horizon {horizon}, {error}") from None
    return (OpenEvacuation if loaded.kind == "evacuation" else OpenModel)(loaded, planning, horizon, handles)
