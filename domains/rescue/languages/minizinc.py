"""The rescue task as a MiniZinc model, followed by its data."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ....core.model_files import SIGNATURE, ModelText, Subject
from ...answers.model_stamps import stamp_of
from ..compiler import CompiledRescue
from ..task import NO_PLACE, RescueTask
from .objective import Objective, objective_within, require_room

_LARGEST_IN_GECODE = 2**31 - 2

_MODEL = r"""
include "alldifferent_except_0.mzn";
include "table.mzn";

% ---- What is given. The values are at the end.

string: model :: add_to_output;  % `emberplan verify` knows the scenario by it
constraint trace_stdout("% " ++ model ++ "\n");  % even if there is no solution

int: horizon;
int: trucks;
int: people;
int: places;
set of int: TURN = 1..horizon;
set of int: TRUCK = 1..trucks;
set of int: PERSON = 1..people;  % in reading order
set of int: PLACE = 1..places;   % the cells on which a truck can stand, in reading order
int: GONE = 0;                   % where a truck is once it has left the map
int: NEVER = horizon + 1;

array[PLACE] of int: row_of;            % from 0; for constraints of your own
array[PLACE] of int: col_of;
array[PLACE] of set of PLACE: next_to;  % where one move leads
array[PLACE] of int: closes;            % no truck may end this turn there, or a later one
set of PLACE: exits;
array[TRUCK] of PLACE: start;
array[PERSON] of PLACE: home;
array[PERSON] of int: priority;
array[PERSON] of int: last_turn;        % on which they can be picked up
array[PERSON, 1..NEVER] of int: cost;   % their distress, scaled, by pickup turn; 0 after their last
array[PERSON, PERSON] of int: apart;    % the fewest moves from one to the other; NEVER at most
bool: may_leave_behind;
bool: may_follow;                       % onto a place where another truck stood when the turn began
int: lost_weight;
int: distress_weight;
int: length_weight;

% ---- What is decided

array[TRUCK, 0..horizon] of var GONE..places: at :: add_to_output;  % at the end of each turn
array[PERSON] of var 1..NEVER: pickup_turn :: add_to_output;        % NEVER: left behind
array[PERSON] of var 0..trucks: fetched_by :: add_to_output;        % 0: left behind
var 0..horizon: length :: add_to_output;                            % the turn of the last exit
var int: lost :: add_to_output = sum(p in PERSON)(priority[p] * (pickup_turn[p] = NEVER));
var int: scaled_distress :: add_to_output = sum(p in PERSON)(row(cost, p)[pickup_turn[p]]);

% ---- Driving

% On each turn a truck waits, moves or exits. One that has gone stays gone.
array[int] of int: step_ends = [GONE, GONE] ++ [
  [a, b][side] | a in PLACE, b in {a} union next_to[a] union {GONE | _ in 1..1 where a in exits}, side in 1..2
];
array[int, 1..2] of int: steps = array2d(1..card(index_set(step_ends)) div 2, 1..2, step_ends);
constraint forall(k in TRUCK)(at[k, 0] = start[k] /\ at[k, horizon] = GONE);
constraint forall(k in TRUCK, t in TURN)(table([at[k, t - 1], at[k, t]], steps));
constraint forall(a in PLACE, t in closes[a]..horizon, k in TRUCK)(at[k, t] != a);
constraint forall(k in TRUCK, t in TURN)(at[k, t - 1] != GONE -> length >= t);
constraint forall(t in TURN)(forall(k in TRUCK)(at[k, t - 1] = GONE) -> length < t);

% Trucks keep apart.
constraint forall(t in TURN)(alldifferent_except_0([at[k, t] | k in TRUCK]));
constraint forall(t in TURN, k, other in TRUCK where k != other /\ not may_follow)(
  at[k, t] = GONE \/ at[k, t] != at[other, t - 1]
);

% ---- Pickups: the first visit, if it is in time

constraint forall(p in PERSON)(
  pickup_turn[p] in 1..last_turn[p] union {NEVER | _ in 1..1 where may_leave_behind}
  /\ (pickup_turn[p] = NEVER <-> fetched_by[p] = 0)
);
constraint forall(p in PERSON, k in TRUCK, t in 1..last_turn[p])(
  (at[k, t] = home[p] -> pickup_turn[p] <= t)
  /\ (fetched_by[p] != k \/ pickup_turn[p] != t \/ at[k, t] = home[p])
);

% Implied by the above, and a help to the search: it takes time to drive from one person to the next.
array[PERSON, PERSON] of var bool: leads_to = array2d(PERSON, PERSON, [
  p != q /\ fetched_by[p] = fetched_by[q] /\ pickup_turn[p] < pickup_turn[q] | p, q in PERSON
]);
constraint forall(p, q in PERSON where p != q)(
  (leads_to[p, q] -> pickup_turn[q] >= pickup_turn[p] + apart[p, q])
  /\ (fetched_by[p] != fetched_by[q] \/ fetched_by[p] = 0 \/ leads_to[p, q] \/ leads_to[q, p])
);

% ---- The goal. The search settles who fetches whom, in what order and when, and then finds the roads.

solve :: seq_search([
  int_search(fetched_by, dom_w_deg, indomain_max),
  bool_search(array1d(leads_to), dom_w_deg, indomain_max),
  int_search(pickup_turn ++ [length], smallest, indomain_min),
  int_search(array1d(at), dom_w_deg, indomain_min)
]) minimize lost_weight * lost + distress_weight * scaled_distress + length_weight * length;

% ---- The data

"""


def write_model(subject: Subject) -> ModelText:
    task, horizon = subject.compiled.task, subject.horizon
    assert horizon is not None
    require_room(task, horizon)
    objective = objective_within(task, horizon, _LARGEST_IN_GECODE)
    remarks = (
        f"{SIGNATURE}: every rescue plan of at most {horizon} turns.",
        f"Objective: {objective.words}.",
        f"scaled_distress is {objective.units} * distress. Every value fits Gecode's 32-bit integers.",
        objective.exactness,
        "Run `minizinc --solver gecode THIS.mzn > answer.txt`, then `emberplan verify SCENARIO answer.txt`.",
    )
    head = "".join(f"% {line}\n" for remark in remarks for line in textwrap.wrap(remark, 108))
    values = {"model": f'"{stamp_of(subject)}"', **_data(subject.compiled, horizon, objective)}
    trucks, people = len(task.starts), len(task.people)
    return ModelText(
        text=head + _MODEL + "".join(f"{name} = {value};\n" for name, value in values.items()),
        objective=objective.words,
        exact=not objective.shortfall,
        variables=trucks * (horizon + 1) + people * (people + 2) + 3,  # as declared, before flattening
        constraints=_MODEL.count("\nconstraint forall"),
    )


def _data(compiled: CompiledRescue, horizon: int, objective: Objective) -> dict[str, object]:
    task, never = compiled.task, horizon + 1
    moves = [[place for place in row if place != NO_PLACE] for row in task.successors.tolist()]
    return {
        "horizon": horizon,
        "trucks": len(task.starts),
        "people": len(task.people),
        "places": task.places,
        "row_of": _array(compiled.cells[:, 0].tolist()),
        "col_of": _array(compiled.cells[:, 1].tolist()),
        "next_to": _array("{" + ",".join(str(place + 1) for place in row) + "}" for row in moves),
        "closes": _array(task.closes.clip(max=never).tolist()),
        "exits": _array((task.exits.nonzero()[0] + 1).tolist(), "{}"),
        "start": _array(place + 1 for place in task.starts),
        "home": _array(person.place + 1 for person in task.people),
        "priority": _array(person.weight for person in task.people),
        "last_turn": _array(map(len, objective.costs)),
        "cost": _matrix("1..NEVER", [row + [0] * (never - len(row)) for row in objective.costs]),
        "apart": _matrix("PERSON", list(_moves_apart(task, moves, never))),
        "may_leave_behind": str(task.may_leave_behind).lower(),
        "may_follow": str(task.may_follow).lower(),
        "lost_weight": objective.lost_weight,
        "distress_weight": objective.distress_weight,
        "length_weight": objective.length_weight,
    }


def _moves_apart(task: RescueTask, moves: list[list[int]], most: int) -> Iterator[list[int]]:
    for person in task.people:
        steps, queue = {person.place: 0}, [person.place]
        for here in queue:
            for place in moves[here]:
                if place not in steps and steps[here] < most:
                    steps[place] = steps[here] + 1
                    queue.append(place)
        yield [steps.get(other.place, most) for other in task.people]


def _array(items: Iterable[object], brackets: str = "[]") -> str:
    return brackets[0] + "\n  ".join(textwrap.wrap(", ".join(map(str, items)), 96)) + brackets[1]


def _matrix(columns: str, rows: Sequence[Sequence[int]]) -> str:
    lines = ",\n".join("  " + ", ".join(map(str, row)) for row in rows)
    return f"array2d(PERSON, {columns}, [\n{lines}\n])"
