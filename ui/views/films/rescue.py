"""A rescue as a film."""

from dataclasses import replace
from fractions import Fraction

from ....core.errors import ScenarioError
from ....core.results import PROVED_IMPOSSIBLE, Result
from ....domains.rescue.cut_off import cells_at_fault
from ....domains.rescue.referee import Frame, Pickup, replay
from ....domains.rescue.rulebook import Rulebook, rulebook_of
from ....domains.rescue.rules import MOVES, WALL, Needs, RescueProblem
from ..constraints import closure_news, seats_of
from ..rescue import events, rules_in_force, running_distress
from ..text import capitalised, decimal
from .film import Actor, Film, Meter
from .no_plan import no_plan_words
from .zones import drawn

_MOST_MOVES = 300_000


def film(problem: RescueProblem, result: Result) -> Film:
    plan = result.plan or ()
    if sum(map(len, plan)) > _MOST_MOVES:
        raise ScenarioError(
            f"a plan of over {_MOST_MOVES:,} moves is too long to draw; --out writes it whole"
        )
    played = None if result.plan is None else replay(problem, plan)
    frames = list(played.frames()) if played else [Frame(0, problem.trucks)]
    pickups = played.pickups if played else {}
    rules = rulebook_of(problem)
    reasons = {person: entry.get("reason") or "" for person, entry in enumerate(result.people or ())}
    people = [
        Actor(
            "person",
            str(person + 1),
            (needs.cell,),
            last=pickups[person].turn - 1 if person in pickups else None,
            note=_note(needs),
            is_left_behind=played is not None and person not in pickups,
            why_left=reasons.get(person, ""),
        )
        for person, needs in enumerate(problem.needs)
    ]
    trucks = []
    for truck in range(len(problem.trucks)):
        cells = tuple(cell for frame in frames if (cell := frame.trucks[truck]) is not None)
        last, way_out = (len(cells) - 1, MOVES[plan[truck][-1]]) if plan else (None, (0, 0))
        actor = Actor("truck", str(truck + 1), cells, last=last, leaves_by=way_out, seats=seats_of(problem))
        trucks.append(replace(actor, boardings=tuple(turn for by, turn in pickups.values() if by == truck)))
    return Film(
        rows=problem.height,
        columns=problem.width,
        frame_name="turn",
        captions=tuple(
            " ".join(
                [
                    f"Distress so far: {decimal(distress)}.",
                    *events(plan, frame),
                    *closure_news(problem, frame.turn),
                ]
            )
            for frame, distress in zip(
                frames, running_distress(problem, played) if played else [Fraction(0)], strict=True
            )
        ),
        actors=(*people, *trucks),
        fires=tuple(cell for cell, turn in rules.burn_turns.items() if not turn),
        later_fires=tuple((*cell, turn) for cell, turn in rules.burn_turns.items() if turn),
        walls=problem.cells_with(WALL),
        exits=problem.exits,
        **drawn(problem),
        rules=_rules(problem, has_fire=bool(rules.burn_turns)),
        has_paths=bool(plan),
        no_plan=no_plan_words(result),
        faults=cells_at_fault(problem, result.horizon) if result.status in PROVED_IMPOSSIBLE else (),
        meters_title="Distress",
        meters=tuple(_meter(rules, person, pickups.get(person)) for person in range(len(people)) if played),
    )


def _rules(problem: RescueProblem, has_fire: bool) -> tuple[str, ...]:
    nearness = ", and 1/d more at d cells from the nearest fire" if has_fire else ""
    rules = [f"each turn of waiting adds 1 to a person's distress{nearness}", *rules_in_force(problem)]
    if problem.charge_pickup_turn:
        rules.append("the turn of each pickup is charged too")
    return tuple(f"{capitalised(rule)}." for rule in rules)


def _note(needs: Needs) -> str:
    priority = f"\N{MULTIPLICATION SIGN}{needs.priority}" if needs.priority != 1 else ""
    return priority if needs.deadline is None else f"{priority} by {needs.deadline}".strip()


def _meter(rules: Rulebook, person: int, pickup: Pickup | None) -> Meter:
    label = f"Person {person + 1}"
    if pickup is None:
        return Meter(label, rates=(), until=0, ends_on=0, ending="left behind")
    until = pickup.turn if rules.problem.charge_pickup_turn else pickup.turn - 1
    rates = tuple((turn, float(rate)) for turn, rate in rules.spells(person) if turn <= until)
    return Meter(label, rates, until, ends_on=pickup.turn, ending=f"by truck {pickup.truck + 1}")
