"""A rescue as a film."""

from ....core.results import Result
from ....domains.rescue.referee import Frame, replay
from ....domains.rescue.rulebook import rulebook_of
from ....domains.rescue.rules import FIRE, RescueProblem
from ..rescue import events, running_distress
from ..text import brief
from .film import Actor, Film, Meter


def film(problem: RescueProblem, result: Result) -> Film:
    plan = result.plan or ()
    frames = [Frame(0, problem.trucks)] if result.plan is None else list(replay(problem, plan))
    pickups = {person: (truck, frame.turn) for frame in frames for person, truck in frame.pickups}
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
            for frame, distress in zip(frames, running_distress(problem, frames), strict=True)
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
