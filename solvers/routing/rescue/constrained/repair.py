"""Turns tours into a legal plan: route the trucks, bar a refused one from that step, and reroute it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from .....domains.pickups import NEVER
from .....domains.rescue.task import NO_PLACE, Paths
from .lessons import Closure, Lessons
from .replay import Replay, place_on
from .router import Router, Span

Tours = Sequence[Sequence[int]]  # by truck: the places of its stops

_REFUSALS_PER_BARRED_TURN = 8  # on one leg: each so many lengthen the next bar by a turn
_TRIES_AT_A_PERSON = 2  # by one truck


@dataclass(frozen=True, kw_only=True)
class Manner:
    last_turn: int  # of the plan
    patience: int  # the turns that a refused pickup waits, after anybody was last picked up
    haste: float  # a bar lasts for this share of the time for which the truck has been refused
    keeps_off: bool  # the places of other trucks' people, if it can
    reroutes: int  # the most


class Repair:
    """One attempt. A truck whose path is given keeps it until it is refused or in the way."""

    def __init__(
        self, router: Router, lessons: Lessons, manner: Manner, random: Random, tours: Tours, kept: Paths
    ) -> None:
        """An empty path stands for one to be found."""
        self._router, self._task, self._lessons = router, router.task, lessons
        self._manner, self._random, self._salt = manner, random, random.randrange(1, 1009)
        self.tours, self.paths = [list(tour) for tour in tours], [list(path) for path in kept]
        self.bars = [defaultdict[int, list[Span]](list) for _ in tours]  # by truck and place
        self._replay = self._task.constraints and Replay(router, self._task.constraints)
        self._refused: defaultdict[tuple[int, int], list[int]] = defaultdict(list)  # by truck and next stop
        self.refused_at: set[int] = set()
        self._given_up: Counter[tuple[int, int]] = Counter()
        # Each truck to be routed, and the turns of its path that it may keep.
        self._pending = {truck: 0 for truck in random.sample(range(len(kept)), len(kept)) if not kept[truck]}

    def plan(self) -> Paths | None:
        return next((paths for paths, refused_turn in self.drafts() if refused_turn is None), None)

    def drafts(self) -> Iterator[tuple[Paths, int | None]]:
        """Plans that keep every rule but the constraints, each with the turn on which those refuse it."""
        for _ in range(self._manner.reroutes):
            if self._pending:
                if not self._route(*self._pending.popitem()):
                    return
                continue
            turn = self._play(self._replay) if self._replay else None
            if self._task.may_leave_behind or None not in self._task.pickup_turns(self.paths):
                yield list(self.paths), turn
            if not (turn and self._replay):
                return
            self._answer_refusal(self._replay, turn)

    def _play(self, replay: Replay) -> int | None:
        played = len(replay.worlds)
        refused_turn = replay.refused_turn(self.paths)
        for before, world in zip(replay.worlds[played - 1 :], replay.worlds[played:], strict=False):
            for person in replay.pickups(before, world.places):
                rank = self._rank(replay, world.places.index(person), world.turn)
                self._lessons.note_pickup(person, world.turn, rank, before.waiting)
        return refused_turn

    def _rank(self, replay: Replay, truck: int, turn: int) -> int:
        """Of a pickup on that turn."""
        steps = zip(replay.worlds, self.paths[truck][1:turn], strict=False)
        return 1 + sum(bool(replay.pickups(world, [end])) for world, end in steps if end in world.waiting)

    def _answer_refusal(self, replay: Replay, turn: int) -> None:
        def stake(truck: int) -> float:
            return len(self.tours[truck]) - len(self._stops_made(truck, turn)) + 2 * self._random.random()

        on_map = [truck for truck, path in enumerate(self.paths) if turn <= len(path)]
        truck = replay.culprit(self.paths, sorted(on_map, key=stake, reverse=True), self._random)
        place, made = place_on(turn, self.paths[truck]), self._stops_made(truck, turn)
        next_stop = place_on(len(made), self.tours[truck])
        refused = self._refused[truck, next_stop]
        refused.append(turn)
        self.refused_at.add(place)
        self._pending[truck] = made[-1] if made else 0

        is_pickup = bool(replay.pickups(replay.worlds[-1], [place]))
        closure = self._closure(replay, truck, place, turn, is_pickup)
        since = closure.first if closure else min(refused)
        until = turn + int(self._manner.haste * (turn - since)) + len(refused) // _REFUSALS_PER_BARRED_TURN
        for barred in closure.places if closure else [place]:
            self.bars[truck][barred].append((turn, until))
        if is_pickup and not closure:
            rank, waiting = self._rank(replay, truck, turn), replay.worlds[-1].waiting
            self._lessons.note_refused_pickup(place, turn, rank, waiting)
            last_pickup = next(world.turn for world in replay.worlds if world.waiting == waiting)
            is_hopeless = rank > self._lessons.longest_tour
            if is_hopeless:
                self.bars[truck][place].append((turn, NEVER))
            if place == next_stop and (is_hopeless or turn > max(since, last_pickup) + self._manner.patience):
                self._lessons.note_given_up(truck, place, rank)
                self._hand_over(truck, place)

    def _closure(self, replay: Replay, truck: int, place: int, turn: int, is_pickup: bool) -> Closure | None:
        """If the refusal seems to hold for any truck in any plan."""
        lessons, beside = self._lessons, self._router.beside
        if place == NO_PLACE or not lessons.expects_closures:
            return None
        near = lessons.closure_among([place, *(far for end in beside[place] for far in (end, *beside[end]))])
        if near and near.first <= turn <= near.last:
            return lessons.note_closed(place, turn, near)
        if is_pickup or (truck, place) in lessons.contested:
            return None
        if replay.is_refused_alone(truck, self.paths):
            return lessons.note_closed(place, turn, near)
        lessons.contested.add((truck, place))
        return None

    def _stops_made(self, truck: int, before_turn: int) -> list[int]:
        """Their turns."""
        tour, turns = self.tours[truck], list[int]()
        for turn, place in enumerate(self.paths[truck][:before_turn]):
            if place == place_on(len(turns), tour):
                turns.append(turn)
        return turns

    def _hand_over(self, truck: int, stop: int) -> None:
        """To the end of a short tour whose truck has not yet tried too often. With none, it is dropped."""
        self.tours[truck].remove(stop)
        self._given_up[truck, stop] += 1
        takers = [
            other
            for other, tour in enumerate(self.tours)
            if self._given_up[other, stop] < _TRIES_AT_A_PERSON and len(tour) < self._lessons.longest_tour
        ]
        if takers and stop in self._router.last_pickup:
            taker = min(takers, key=lambda other: (self._given_up[other, stop], len(self.tours[other])))
            self.tours[taker].append(stop)
            self.bars[taker].pop(stop, None)
            self._pending.setdefault(taker, 0)

    def _route(self, truck: int, kept_turns: int) -> bool:
        """It gives way to the others, or else they to it, or it gives up a stop. False if trapped."""
        tour, start = self.tours[truck], [self._task.starts[truck]]
        opening = self.paths[truck][: kept_turns + 1] or start
        own, traffic = self._own_bars(truck), self._traffic(truck)
        tries = [(opening, own + traffic + self._others_people(truck))] * self._manner.keeps_off
        tries += [(opening, own + traffic)] * (kept_turns > 0) + [(start, own + traffic), (start, own)]
        for first_places, spans in tries:
            bars = defaultdict(list)
            for place, span in spans:
                bars[place].append(span)
            made = len(self._stops_made(truck, len(first_places)))
            path = self._router.path(first_places, tour[made:], bars, self._manner.last_turn, self._salt)
            if isinstance(path, list):
                self._take(truck, path)
                if spans is own:
                    self._displace_others(truck)
                return True
            failed_leg = path
        if not tour:
            return False
        self._hand_over(truck, tour[min(failed_leg, len(tour) - 1)])
        self._pending[truck] = 0
        return True

    def _take(self, truck: int, path: list[int]) -> None:
        self.paths[truck] = path
        if self._replay:
            self._replay.rewind(truck, path)

    def _displace_others(self, truck: int) -> None:
        path, margin = self.paths[truck], int(not self._task.may_follow)
        taken = {(place, turn + shift) for turn, place in enumerate(path) for shift in (-margin, 0, margin)}
        for other, its_path in enumerate(self.paths):
            if other != truck and any((place, turn) in taken for turn, place in enumerate(its_path)):
                self._pending[other], self.paths[other] = 0, []

    def _own_bars(self, truck: int) -> list[tuple[int, Span]]:
        closed = [(place, (one.first, one.last)) for place, one in self._lessons.closure_at.items()]
        margin = int(not self._task.may_follow)
        starts = [(start, (0, margin)) for other, start in enumerate(self._task.starts) if other != truck]
        return (
            closed + starts + [(place, span) for place, spans in self.bars[truck].items() for span in spans]
        )

    def _traffic(self, truck: int) -> list[tuple[int, Span]]:
        margin = int(not self._task.may_follow)
        others = (path for other, path in enumerate(self.paths) if other != truck)
        return [(place, (turn - margin, turn + margin)) for path in others for turn, place in enumerate(path)]

    def _others_people(self, truck: int) -> list[tuple[int, Span]]:
        return [
            (stop, (0, path.index(stop) if stop in path else NEVER))
            for other, (tour, path) in enumerate(zip(self.tours, self.paths, strict=True))
            for stop in tour
            if other != truck
        ]
