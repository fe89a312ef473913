"""Divides a group that no truck can take whole, or that has `parts`. Its parts are groups from then on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, cycle, pairwise
from typing import NamedTuple, TypeVar

from ...core.errors import FieldError
from .driving import road_map_of
from .rules import MAX_COUNT, MAX_GROUPS, EvacuationProblem, Group, Part, Truck
from .titles import title

_MOST_SMALL_LOADS = 16  # parts are cut to suit a small truck only if so many of its loads hold everybody

_Item = TypeVar("_Item")


class Share(NamedTuple):
    """Some of a group's people, or the places of a truck."""

    seated: int
    wheelchairs: int

    def fits(self, fleet: Sequence["Share"]) -> bool:
        return any(self.seated <= one.seated and self.wheelchairs <= one.wheelchairs for one in fleet)


def divided(problem: EvacuationProblem) -> EvacuationProblem:
    """Parts stand where their group stood. Raises FieldError if there are too many."""
    if not (fleets := fleets_by_group(problem)):
        return problem
    division = _division(problem, fleets, _MOST_SMALL_LOADS) or _division(problem, fleets, 0)
    if division is None:
        raise FieldError(
            f"'people': divided to fit the trucks, they make more than the limit of {MAX_GROUPS:,} groups",
            ("people",),
        )
    return divided_as(problem, division)


def divided_as(problem: EvacuationProblem, division: Sequence[Sequence[Share]]) -> EvacuationProblem:
    """By group: its parts."""
    groups: list[Group] = []
    notes = []
    for number, (group, shares) in enumerate(zip(problem.groups, division, strict=True)):
        if len(shares) == 1:
            groups.append(group)
        else:
            notes.append(_note(number, group, len(groups), shares))
            groups += (_part(problem, number, share) for share in shares)

    counts = [*map(len, division)]

    def by_part(by_group: Sequence[_Item]) -> tuple[_Item, ...]:
        return tuple(item for item, count in zip(by_group, counts, strict=True) for _ in range(count))

    if geography := problem.geography:
        evidence = geography.evidence
        evidence = evidence and replace(evidence, stated_deadlines=by_part(evidence.stated_deadlines))
        threats = tuple(one._replace(groups=one.groups.repeat(counts)) for one in geography.threats)
        geography = replace(geography, groups=by_part(geography.groups), evidence=evidence, threats=threats)
    return replace(
        problem,
        groups=tuple(groups),
        geography=geography,
        binding=problem.binding and problem.binding._replace(groups=by_part(problem.binding.groups)),
        warnings=(*notes, *problem.warnings),
        undivided=problem,
    )


def with_first_trucks(problem: EvacuationProblem, count: int) -> EvacuationProblem:
    """As if the scenario listed no others, so its groups are divided afresh."""
    problem = problem.undivided or problem
    geography = problem.geography and replace(problem.geography, trucks=problem.geography.trucks[:count])
    return divided(replace(problem, trucks=problem.trucks[:count], geography=geography))


def can_be_divided(group: Group, parts: int, trucks: Sequence[Truck]) -> bool:
    return _in_so_many(_people_of(group), parts, _places_of(trucks)) is not None


def _working(problem: EvacuationProblem) -> list[Truck]:
    stranded = road_map_of(problem).stranded_trucks
    return [truck for number, truck in enumerate(problem.trucks) if number not in stranded]


def _stays_whole(group: Group, problem: EvacuationProblem) -> bool:
    if group.parts is not None:
        return group.parts == 1
    takers = [truck.takes(group) for truck in problem.trucks]
    if all(takers) or not any(takers) or group.part:  # these need no search of the roads
        return any(takers)
    working = _working(problem)
    return not working or any(truck.takes(group) for truck in working)


def _people_of(group: Group) -> Share:
    return Share(group.size - group.wheelchairs, group.wheelchairs)


def _places_of(trucks: Sequence[Truck]) -> list[Share]:
    """The largest first."""
    places = (Share(MAX_COUNT if one.seats is None else one.seats, one.wheelchairs) for one in trucks)
    return sorted(places, reverse=True)


def fleets_by_group(problem: EvacuationProblem) -> dict[int, list[Share]]:
    """By group to be divided: the trucks that are not stranded, and can be there before its deadline."""
    fleets: dict[int, list[Truck]] = {
        number: [] for number, group in enumerate(problem.groups) if not _stays_whole(group, problem)
    }
    for truck in _working(problem) if fleets else ():
        drives = road_map_of(problem).leaving(truck.at, truck.ready)
        for number, fleet in fleets.items():
            group = problem.groups[number]
            arrives = drives.arrival_turn(group.at)
            if arrives is not None and (group.deadline is None or arrives < group.deadline):
                fleet.append(truck)
    return {number: _places_of(trucks) for number, trucks in fleets.items()}


def _division(
    problem: EvacuationProblem, fleets: dict[int, list[Share]], most_small_loads: int
) -> list[list[Share]] | None:
    """By group: its parts. None if they pass the limit of groups."""
    capacities = (one.capacity for one in problem.shelters if one.usable)
    rooms = sorted((MAX_COUNT if room is None else room for room in capacities), reverse=True)
    division = [[_people_of(group)] for group in problem.groups]
    every_truck, count = _places_of(problem.trucks), len(division)
    for number, fleet in fleets.items():
        [people], parts = division[number], problem.groups[number].parts
        shares = parts and (_in_so_many(people, parts, fleet) or _in_so_many(people, parts, every_truck))
        if not shares:
            fleet = _with_places_for(people, fleet, every_truck)
            loads = _cut_for_shelters(_loads(people, fleet), rooms)
            shares = list(_cut_for_small_trucks(loads, people, fleet, most_small_loads))
        division[number] = sorted(shares, key=lambda share: (-share.wheelchairs, -share.seated))
        if (count := count + len(shares) - 1) > MAX_GROUPS:
            return None
    return division


def _with_places_for(people: Share, fleet: list[Share], every_truck: list[Share]) -> list[Share]:
    """Where no truck with a seat, or a wheelchair place, can come, those that cannot come set the sizes."""
    seats = [Share(one.seated, 0) for one in every_truck if one.seated] or [Share(people.seated, 0)]
    places = [Share(0, one.wheelchairs) for one in every_truck if one.wheelchairs]
    lacks_seats = people.seated and not any(one.seated for one in fleet)
    lacks_places = people.wheelchairs and not any(one.wheelchairs for one in fleet)
    return [
        *fleet,
        *(seats if lacks_seats else ()),
        *(places or [Share(0, people.wheelchairs)] if lacks_places else ()),
    ]


def _loads(people: Share, fleet: list[Share]) -> Iterator[Share]:
    """The trucks fill up in turn. Unless they are all alike, wheelchair users may go with another truck."""
    (seated, wheelchairs), is_mixed = people, len(set(fleet)) > 1
    useful = [one for one in fleet if (one.seated and seated) or (one.wheelchairs and wheelchairs)]
    for truck in cycle(useful):
        load = Share(min(seated, truck.seated), min(wheelchairs, truck.wheelchairs))
        yield from filter(any, [Share(0, load.wheelchairs), Share(load.seated, 0)] if is_mixed else [load])
        seated, wheelchairs = seated - load.seated, wheelchairs - load.wheelchairs
        if not seated and not wheelchairs:
            return


def _cut_for_shelters(loads: Iterator[Share], rooms: Sequence[int]) -> Iterator[Share]:
    """The loads fill the shelters in turn, and one that does not fit is cut where the shelter is full."""
    full_at, housed = sorted(set(accumulate(rooms))), 0
    for load in loads:
        cuts = [heads - housed for heads in full_at if 0 < heads - housed < sum(load)]
        for first, last in pairwise([0, *cuts, sum(load)]):
            wheelchairs = max(0, min(last, load.wheelchairs) - first)
            yield Share(last - first - wheelchairs, wheelchairs)
        housed += sum(load)


def _cut_for_small_trucks(
    loads: Iterator[Share], people: Share, fleet: list[Share], most_loads: int
) -> Iterator[Share]:
    """A large truck can still take several parts, and a small one that is nearer can help."""
    smallest = [
        min((size for size in sizes if size * most_loads >= heads > 0), default=MAX_COUNT)
        for heads, sizes in zip(people, zip(*fleet, strict=True), strict=True)
    ]
    for load in loads:
        yield from _evenly(load, max(-(-heads // most) for heads, most in zip(load, smallest, strict=True)))


def _in_so_many(people: Share, parts: int, fleet: list[Share]) -> list[Share] | None:
    """The first division of which every part fits a truck."""
    seated, wheelchairs = people
    apart, accompanied = [], []
    for truck in sorted({one for one in fleet if wheelchairs and one.wheelchairs}, key=lambda one: -one[1]):
        own = max(-(-wheelchairs // truck.wheelchairs), parts - seated)  # the parts with wheelchair users
        if own < parts:
            apart.append((own, 0))
            accompanied.append((own, min(own * truck.seated, seated - (parts - own))))
    together = [(parts, seated)]
    for own, companions in (apart + together if len(set(fleet)) > 1 else together + apart) + accompanied:
        shares = _evenly(Share(companions, wheelchairs), own)
        shares += _evenly(Share(seated - companions, 0), parts - own)
        if all(any(share) and share.fits(fleet) for share in set(shares)):
            return shares
    return None


def _evenly(people: Share, parts: int) -> list[Share]:
    """Dealt out like cards, wheelchair users first."""
    heads, wheelchairs = (
        [len(range(part, count, parts)) for part in range(parts)]
        for count in (sum(people), people.wheelchairs)
    )
    return [Share(all_ - wheeled, wheeled) for all_, wheeled in zip(heads, wheelchairs, strict=True)]


def _part(problem: EvacuationProblem, number: int, share: Share) -> Group:
    group = problem.groups[number]
    boarding = -(-problem.boarding_of(group) * sum(share) // group.size)
    return group._replace(
        size=sum(share),
        wheelchairs=share.wheelchairs,
        boarding=None if boarding == problem.boarding else boarding,
        part=group.part or Part(number, group.size),
        parts=None,
    )


def _note(number: int, group: Group, first: int, shares: Sequence[Share]) -> str:
    def told(share: Share) -> str:
        if not share.wheelchairs:
            return str(share.seated)
        return f"{sum(share)} with {share.wheelchairs} wheelchair{'s' * (share.wheelchairs > 1)}"

    why = "as 'parts' asks" if group.parts == len(shares) else "as no truck can take it whole"
    sizes = ", ".join(
        f"{count} part{'s' * (count > 1)} of {told(share)}" for share, count in Counter(shares).items()
    )
    return (
        f"the file's {title('group', number, group.name)} is divided, {why}: its {group.size} people are "
        f"groups {first} to {first + len(shares) - 1} ({sizes}), and the proof holds for that division"
    )
