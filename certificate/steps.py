"""Follows a proof, step by step, and reports each branch that it leaves open."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from .effort import require_room
from .evacuation import Evacuation
from .labelling import Memory, memory_of
from .pricing import Cut, Pricing
from .reading import Unproved, Unreadable, items, keys, text, turns, turns_by_person, whole
from .rescue import Rescue
from .traffic import Traffic
from .windows import Branch, Reasoner, Rival, first_turn

_MOST_TURNS_HELD = 1 << 30


class Gap(NamedTuple):
    """A branch that may still hold a rival."""

    branch: Branch
    reason: str


class Follower:
    def __init__(self, rules: Rescue | Evacuation, proof: dict[str, Any], rival: Rival) -> None:
        self._rules, self._proof = rules, proof
        self._reasoner, self._people = Reasoner(rules.network, rival), len(rules.people)
        self._cuts = items(proof.get("cuts", []), "'cuts'")
        self._checked: dict[tuple[int, int], Cut] = {}  # by number and horizon
        self._turns_held = 0  # in those, and in the branches above this one

    def gaps(self, steps: Any) -> Iterator[Gap]:
        return self._follow(steps, self._reasoner.root, len(self._cuts))

    def _follow(self, steps: Any, start: Branch, cuts: int) -> Iterator[Gap]:
        """Only the first so many cuts may be used."""
        branch = self._reasoner.tightened(start)
        for step in items(steps, "a branch"):
            if branch is None:
                return
            try:
                self._rules.effort.check()
                if keys(step, "a step", "", None).keys() & {"split", "cell"}:
                    size = self._hold(branch.windows)
                    for key, part in self._fork(step, branch).items():
                        yield from self._follow(step[key], part, cuts)
                    self._turns_held -= size
                    return
                for after in self._apply(step, branch, cuts):
                    branch = after  # what a step has shown stands, even if the rest of it fails
            except Unproved as fault:
                if branch := branch and self._reasoner.tightened(branch):
                    yield Gap(branch, str(fault))
                return
            branch = branch and self._reasoner.tightened(branch)
        if branch is not None:
            yield Gap(branch, "a branch is left open")

    def _fork(self, step: dict[str, Any], branch: Branch) -> dict[str, Branch]:
        """By the key that holds its steps."""
        if "cell" in step:
            node = {self._traffic.node(keys(step, "a cell", "cell taken empty")["cell"])}
            taken, empty = branch.taken | node, branch.empty | node
            return {"taken": replace(branch, taken=taken), "empty": replace(branch, empty=empty)}
        keys(step, "a split", "split inside outside " + ("shelter" if "shelter" in step else "turns"))
        person, pools = self._person(step["split"]), self._rules.network.pools
        if "turns" in step:
            inside = turns(step["turns"])
            return {"inside": branch.within({person: inside}), "outside": branch.within({person: ~inside})}
        if (pool := [whole(step["shelter"], "a shelter", 0, 999)]) not in pools:
            raise Unreadable("a split must name a shelter that can fill")
        there, anywhere = {(person, pools.index(pool))}, {(person, at) for at in range(len(pools))}
        sides = {"inside": anywhere - there, "outside": there}
        return {key: replace(branch, barred=branch.barred | bars) for key, bars in sides.items()}

    def _apply(self, step: Any, branch: Branch, cuts: int) -> Iterable[Branch | None]:
        rules, pickups = self._rules, branch.pickups
        if "crowd" in step:
            taken = {*self._traffic.starts, *branch.taken, *self._traffic.nodes_of(pickups)}
            self._traffic.require_crowd(step, taken, branch.empty, branch.horizon)
            return [None]
        if isinstance(rules, Evacuation) and "timetable" in step:
            text(keys(step, "a timetable", "timetable")["timetable"], "a timetable", "undrivable")
            others = (first_turn(own) for at, own in enumerate(branch.windows) if at not in pickups)
            is_fixed = not any(0 < turn <= max(pickups.values(), default=0) for turn in others)
            if not is_fixed or rules.can_drive(pickups, branch.horizon):
                raise Unproved("a timetable is not fixed, or can be driven")
            return [None]
        keys(step, "a step", "prices rate until", "loss room penalties keep waits")
        if isinstance(rules, Rescue) and step.get("waits", True) is not True:
            raise Unreadable("the trucks of a rescue may always wait")
        pricing = Pricing(step, rules, self._reasoner, branch)
        for penalty in items(step.get("penalties", []), "penalties", 5_000):
            number, amount = items(penalty, "a penalty", 2, exactly=True)
            pricing.penalise(self._cut(whole(number, "a cut", 0, cuts - 1), branch.horizon), amount)
        return pricing.applied(self._memory)

    def _cut(self, number: int, horizon: int) -> Cut:
        if (number, horizon) not in self._checked:
            self._checked[number, horizon] = cut = self._with_witness(self._cuts[number], number, horizon)
            self._hold(cut.stops.values())
        return self._checked[number, horizon]

    def _hold(self, sets: Iterable[int]) -> int:
        self._turns_held += (size := sum(own.bit_length() for own in sets))
        require_room("the turns of its windows and cuts", self._turns_held, _MOST_TURNS_HELD)
        return size

    def _with_witness(self, cut: Any, number: int, horizon: int) -> Cut:
        kind = min(keys(cut, "a cut", "", None).keys() & {"trio", "not_all", "into"}, default="out_of")
        if kind == "trio":
            keys(cut, "a cut", "trio memory")
            trio = set(map(self._person, items(cut["trio"], "a trio", 3, exactly=True)))
            memory = {*trio, *map(self._person, items(cut["memory"], "a memory"))}
            return Cut(kind, 1, dict.fromkeys(trio, -1), memory)
        if kind == "not_all":
            stops = turns_by_person(keys(cut, "a cut", "not_all because")[kind], self._people)
            supposed = replace(self._reasoner.root.within(stops), horizon=horizon)
            if gap := next(self._follow(cut["because"], supposed, number), None):
                raise Unproved(f"in the lemma of cut {number}, {gap.reason}")
            return Cut(kind, len(stops) - 1, stops)
        keys(cut, "a cut", f"{kind} gates", "span trucks" if kind == "out_of" else "span")
        stops, fleet = turns_by_person(cut[kind], self._people), len(self._rules.network.fleet)
        trucks = {whole(one, "a truck", 0, fleet - 1) for one in items(cut.get("trucks", []), "trucks")}
        self._traffic.require_cut(stops, trucks if kind == "out_of" else None, cut, horizon)
        return Cut(kind, len(cut["gates"]), stops, trucks)

    def _person(self, given: Any) -> int:
        return whole(given, "a person", 0, self._people - 1)

    @cached_property
    def _memory(self) -> Memory:
        def arc(given: Any) -> list[int]:
            return list(map(self._person, items(given, "an arc", 2, exactly=True)))

        memory = items(self._proof.get("memory", []), "'memory'", self._people)
        return memory_of(self._rules.network, (list(map(arc, items(own, "arcs", 5_000))) for own in memory))

    @cached_property
    def _traffic(self) -> Traffic:
        if not isinstance(self._rules, Rescue):
            raise Unreadable("the trucks of an evacuation never meet")
        return Traffic(self._rules)
