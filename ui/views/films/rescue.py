"""A rescue as a film."""

from fractions import Fraction

from ....core.errors import ScenarioError
from ....core.results import Result
from ....domains.rescue.referee import Frame, replay
from ....domains.rescue.rulebook import rulebook_of
from ....domains.rescue.rules import FIRE, RescueProblem
from ..rescue import events, running_distress
from ..text import brief
from .film import Actor, Film, Meter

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
    people = [
        Actor("person", str(person + 1), (cell,), last=pickups[person][1] - 1 if pickups else None)
        for person, cell in enumerate(problem.people)
    ]
    trucks = []
    for truck in range(len(problem.trucks)):
        cells = tuple(cell for frame in frames if (cell := frame.trucks[truck]) is not None)
        trucks.append(Actor("truck", str(truck + 1), cells, last=len(cells) - 1 if plan else None))
    return Film(
        rows=problem.height,
        columns=problem.width,
        frame_name="turn",
        captions=tuple(
            " ".join([f"Distress so far: {brief(distress)}.", *events(plan, frame)])
            for frame, distress in zip(
                frames, running_distress(problem, played) if played else [Fraction(0)], strict=True
            )
        ),
        actors=(*people, *trucks),
        fires=problem.cells_with(FIRE),
        has_exit=True,
        meters_title="Distress",
        meters=tuple(
            Meter(
                label=f"Person {person + 1}",
                rate=float(rulebook_of(problem).rate(person, 1)),
                until=turn if problem.charge_pickup_turn else turn - 1,
                ends_on=turn,
                ending=f"by truck {truck + 1}",
            )
            for person, (truck, turn) in sorted(pickups.items())
        ),
    )
