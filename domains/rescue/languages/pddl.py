"""The rescue task in PDDL with action costs, and the way back from a plan for it."""

import textwrap
from collections.abc import Callable, Iterator
from itertools import pairwise

from ....core.errors import ScenarioError
from ....core.model_files import SIGNATURE, ModelText, Subject
from ...answers.model_stamps import stamp_of
from ...answers.pddl_plans import read_actions
from ...answers.submissions import Submission
from ..compiler import CompiledRescue
from ..rules import Plan
from ..task import NO_PLACE
from .objective import Objective, objective_within, require_room

_LARGEST_IN_FAST_DOWNWARD = 2**29 - 1  # it keeps a path's cost in 30 signed bits

_DOMAIN = """
; Trucks move at once. Here they take a turn one after another, and then people are picked up.
(define (domain rescue)
  (:requirements :strips :typing :negative-preconditions :action-costs :conditional-effects)
  (:types place turn person model mover - object truck - mover)
  (:constants nobody - mover turn0 - turn)
  (:predicates
    (road ?from ?to - place)
    (exit ?p - place)
    (open ?p - place ?t - turn)  ; not burning
    (next ?t ?u - turn)
    (first ?k - mover)
    (after ?k ?l - mover)
    (home ?x - person ?p - place)
    (in-time ?x - person ?t - turn)
    (may-leave-behind)
    (unstarted ?m - model)
    (now ?t - turn)
    (to-move ?k - mover)
    (at ?k - truck ?p - place ?t - turn)  ; at the end of that turn
    (claimed ?p - place)  ; no other truck may end this turn there{occupied}
    (gone ?k - truck)
    (settled ?x - person))  ; picked up, or left behind
  (:functions
    (total-cost) (turn-cost) (pickup-cost ?x - person ?t - turn) (leaving-cost ?x - person) - number)

  ; It puts the model's name into the plan, by which `emberplan verify` knows the scenario.
  (:action start
    :parameters (?m - model)
    :precondition (unstarted ?m)
    :effect (and (not (unstarted ?m)) (to-move nobody)))

  (:action begin-turn
    :parameters (?t ?u - turn ?k - mover)
    :precondition (and (to-move nobody) (now ?t) (next ?t ?u) (first ?k))
    :effect (and (not (to-move nobody)) (to-move ?k) (not (now ?t)) (now ?u)
                 (forall (?p - place) (not (claimed ?p))) (increase (total-cost) (turn-cost))))

  (:action drive
    :parameters (?k - truck ?from ?to - place ?t ?u - turn ?l - mover)
    :precondition (and (to-move ?k) (after ?k ?l) (now ?u) (next ?t ?u) (at ?k ?from ?t)
                       (road ?from ?to) (open ?to ?u) (not (claimed ?to)){vacant})
    :effect (and (not (to-move ?k)) (to-move ?l) (not (at ?k ?from ?t)) (at ?k ?to ?u)
                 (claimed ?to){vacate}{occupy}))

  (:action wait
    :parameters (?k - truck ?p - place ?t ?u - turn ?l - mover)
    :precondition (and (to-move ?k) (after ?k ?l) (now ?u) (next ?t ?u) (at ?k ?p ?t)
                       (open ?p ?u) (not (claimed ?p)))
    :effect (and (not (to-move ?k)) (to-move ?l) (not (at ?k ?p ?t)) (at ?k ?p ?u) (claimed ?p)))

  (:action drive-out
    :parameters (?k - truck ?from - place ?t ?u - turn ?l - mover)
    :precondition (and (to-move ?k) (after ?k ?l) (now ?u) (next ?t ?u) (at ?k ?from ?t) (exit ?from))
    :effect (and (not (to-move ?k)) (to-move ?l) (not (at ?k ?from ?t)) (gone ?k){vacate}))

  (:action stay-out
    :parameters (?k - truck ?l - mover)
    :precondition (and (to-move ?k) (after ?k ?l) (gone ?k))
    :effect (and (not (to-move ?k)) (to-move ?l)))

  ; A best plan picks up on the first visit. One that does not is charged more than its true score.
  (:action pick-up
    :parameters (?x - person ?k - truck ?p - place ?t - turn)
    :precondition (and (to-move nobody) (at ?k ?p ?t) (home ?x ?p) (in-time ?x ?t) (not (settled ?x)))
    :effect (and (settled ?x) (increase (total-cost) (pickup-cost ?x ?t))))

  ; Decided before the first turn, so that the planner need not try it on each.
  (:action leave-behind
    :parameters (?x - person)
    :precondition (and (may-leave-behind) (to-move nobody) (now turn0) (not (settled ?x)))
    :effect (and (settled ?x) (increase (total-cost) (leaving-cost ?x)))))
"""
_WITHOUT_FOLLOWING = {
    "occupied": "\n    (occupied ?p - place)  ; with `claimed`, it keeps a truck from following another",
    "vacant": " (not (occupied ?to))",
    "vacate": " (not (occupied ?from)) (claimed ?from)",
    "occupy": " (occupied ?to)",
}


def write_model(subject: Subject) -> ModelText:
    task, horizon = subject.compiled.task, subject.horizon
    assert horizon is not None
    require_room(task, horizon)
    objective = objective_within(task, horizon, _LARGEST_IN_FAST_DOWNWARD)
    remarks = (
        f"{SIGNATURE}: every rescue plan of at most {horizon} turns. Places are named by row and column.",
        f"Objective, as total-cost: {objective.words}.",
        "Every plan's cost is below 2^29, as Fast Downward needs.",
        objective.exactness,
    )
    head = "".join(f"; {line}\n" for remark in remarks for line in textwrap.wrap(remark, 108))
    rules = dict.fromkeys(_WITHOUT_FOLLOWING, "") if task.may_follow else _WITHOUT_FOLLOWING
    return ModelText(
        text=head + "\n".join(_problem(subject, horizon, objective)) + "\n",
        domain=head + _DOMAIN.format_map(rules),
        objective=objective.words,
        exact=not objective.shortfall,
        variables=len(task.starts) * task.places * (horizon + 1),  # the atoms of `at`
        constraints=_DOMAIN.count("(:action "),
    )


def _place_names(compiled: CompiledRescue) -> list[str]:
    return [f"r{row}c{column}" for row, column in compiled.cells.tolist()]


def _truck_names(compiled: CompiledRescue) -> list[str]:
    return [f"truck{number + 1}" for number in range(len(compiled.task.starts))]


def _problem(subject: Subject, horizon: int, objective: Objective) -> Iterator[str]:
    task, stamp = subject.compiled.task, stamp_of(subject)
    places, trucks = _place_names(subject.compiled), _truck_names(subject.compiled)
    people = [f"person{number + 1}" for number in range(len(task.people))]
    turns = [f"turn{turn}" for turn in range(horizon + 1)]
    objects = {"model": [stamp], "truck": trucks, "person": people, "turn": turns[1:], "place": places}

    yield f"(define (problem {stamp})\n  (:domain rescue)\n  (:objects"
    yield from (f"    {' '.join(names)} - {kind}" for kind, names in objects.items() if names)
    yield "  )\n  (:init"
    yield f"    (unstarted {stamp}) (now turn0) (= (total-cost) 0) (= (turn-cost) {objective.length_weight})"
    yield "    " + " ".join(f"(next {turn} {later})" for turn, later in pairwise(turns))
    yield f"    (first {[*trucks, 'nobody'][0]})" + " (may-leave-behind)" * task.may_leave_behind
    for (truck, follower), start in zip(pairwise([*trucks, "nobody"]), task.starts, strict=True):
        occupied = "" if task.may_follow else f" (occupied {places[start]})"
        yield f"    (at {truck} {places[start]} turn0) (after {truck} {follower}){occupied}"
    for name, person, costs in zip(people, task.people, objective.costs, strict=True):
        leaving = objective.lost_weight * person.weight
        yield f"    (home {name} {places[person.place]}) (= (leaving-cost {name}) {leaving})"
        for turn, cost in zip(turns[1:], costs, strict=False):
            charge = objective.distress_weight * cost
            yield f"      (in-time {name} {turn}) (= (pickup-cost {name} {turn}) {charge})"
    for place, name in enumerate(places):
        roads = [f"(road {name} {places[end]})" for end in task.successors[place].tolist() if end != NO_PLACE]
        yield "    " + " ".join(roads + [f"(exit {name})"] * task.exits.item(place))
        yield "      " + " ".join(f"(open {name} {turn})" for turn in turns[1 : task.closes.item(place)])
    goals = [f"(not (unstarted {stamp}))", *(f"(gone {truck})" for truck in trucks)]
    goals += [f"(settled {name})" for name in people]
    yield f"  )\n  (:goal (and {' '.join(goals)}))\n  (:metric minimize (total-cost)))"


def read_plan(text: str, subject_of: Callable[[], Subject]) -> Submission[Plan] | None:
    """Only the trucks' moves are taken: the referee works out the pickups. None if it is no PDDL plan."""
    if (actions := read_actions(text, subject_of)) is None:
        return None
    compiled = subject_of().compiled
    names = _place_names(compiled)
    places = {name: place for place, name in enumerate(names)}
    paths = {truck: [at] for truck, at in zip(_truck_names(compiled), compiled.task.starts, strict=True)}
    driving = dict(paths)
    for action in actions:
        match action.name, *action.arguments:
            case "drive", truck, origin, end, _, turn, _:
                pass
            case (("wait" | "drive-out"), truck, origin, _, turn, _):
                end = origin
            case (("begin-turn" | "stay-out" | "pick-up" | "leave-behind"), *_):
                continue
            case _:
                raise action.unknown()
        path = driving.get(truck)
        if not path or (origin, turn) != (names[path[-1]], f"turn{len(path)}") or end not in places:
            raise action.unknown()
        if action.name == "drive-out":
            del driving[truck]
        else:
            path.append(places[end])
    if driving:
        raise ScenarioError(f"this PDDL plan ends before {next(iter(driving))} drives out")
    return Submission(compiled.plan_of(list(paths.values())))
