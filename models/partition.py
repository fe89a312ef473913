"""Set partitioning, for a rescue or an evacuation: each truck drives one of a list of whole routes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from .weighted_sum import WeightedSum

NO_TRUCK = -1  # the class of a route that takes only room, and of which any number may be chosen


class Route(NamedTuple):
    truck: int  # its class
    people: tuple[int, ...]
    turns: tuple[int, ...]  # of their pickups
    cost: int
    length: int
    ways: tuple[int, ...] = ()  # by pickup, where shelters can fill: 1 + the room that it unloads in, or 0
    unloaded: tuple[int, ...] = ()  # heads, by room
    cuts: tuple[int, ...] = ()  # any two routes of a cut have a person or a lone truck in common


class Partition:
    """A solution costs `base_cost` + `extra_cost`, whatever the prices on those who must be fetched.

    Good ones move nearly all of it into the base, so that a limit on cost propagates.
    `fleet` counts the trucks of each class, and `spared` has the weights of those who may be left behind.
    `rooms` has what each shelter holds, and any price, 0 or more, for a head there.
    """

    def __init__(
        self,
        routes: Sequence[Route],
        fleet: Sequence[int],
        prices: Mapping[int, int],
        spared: Mapping[int, int],
        rooms: Sequence[tuple[int, int]] = (),
    ) -> None:
        self.model = model = CpModel()
        # A route that fetches nobody may serve several trucks.
        copies = (route for route in routes for _ in range(1 if route.people else fleet[route.truck]))
        self._drives = [(route, model.new_bool_var(f"route{number}")) for number, route in enumerate(copies)]
        left_behind = {person: model.new_bool_var(f"left_behind_p{person}") for person in spared}
        length = model.new_int_var(0, max((route.length for route in routes), default=0), "length")
        self._each_truck_drives_one_route(fleet)
        self._each_person_is_on_one_route_or_left_behind({*prices, *spared}, left_behind)
        self._at_most_one_route_of_a_cut_is_driven()
        self._the_plan_lasts_until_every_route_ends(fleet, length)
        waste = [(price, self._room_left(number, room)) for number, (room, price) in enumerate(rooms)]

        reduced = {route: route.cost - sum(prices.get(p, 0) for p in route.people) for route in routes}
        for route in reduced if rooms else ():
            reduced[route] += sum(
                heads * price for heads, (_, price) in zip(route.unloaded, rooms, strict=True)
            )
        least: dict[int, int] = {}
        for route, cost in reduced.items():
            least[route.truck] = min(cost, least.get(route.truck, cost))
        least[NO_TRUCK] = 0
        self.base_cost = sum(prices.values()) - sum(room * price for room, price in rooms)
        self.base_cost += sum(count * least.get(truck, 0) for truck, count in enumerate(fleet))
        self.extra_cost = WeightedSum(
            (*((reduced[r] - least[r.truck], on) for r, on in self._drives), *waste)
        )
        self.lost = WeightedSum(tuple((spared[person], left) for person, left in left_behind.items()))
        self.length = WeightedSum(((1, length),))

    def _each_truck_drives_one_route(self, fleet: Sequence[int]) -> None:
        for truck, count in enumerate(fleet):
            own = [drives for route, drives in self._drives if route.truck == truck]
            if count == 1:
                self.model.add_exactly_one(own)
            else:
                self.model.add(LinearExpr.sum(own) == count)

    def _each_person_is_on_one_route_or_left_behind(self, people: set[int], left: dict[int, IntVar]) -> None:
        fates = {person: [left[person]] if person in left else [] for person in sorted(people)}
        for route, drives in self._drives:
            for person in route.people:
                fates[person].append(drives)
        for own in fates.values():
            self.model.add_exactly_one(own)

    def _at_most_one_route_of_a_cut_is_driven(self) -> None:
        """Implied, but not in the linear relaxation."""
        cuts = defaultdict(list)
        for route, drives in self._drives:
            for cut in route.cuts:
                cuts[cut].append(drives)
        for rivals in cuts.values():
            self.model.add_at_most_one(rivals)

    def _room_left(self, number: int, room: int) -> IntVar:
        left = self.model.new_int_var(0, room, f"room_left{number}")
        heads = [route.unloaded[number] for route, _ in self._drives]
        self.model.add(LinearExpr.weighted_sum([drives for _, drives in self._drives], heads) + left == room)
        return left

    def _the_plan_lasts_until_every_route_ends(self, fleet: Sequence[int], length: IntVar) -> None:
        """Routes of which at most one is driven share a row: a lone truck's, or those that begin alike."""
        rivals = defaultdict(list)
        for route, drives in self._drives:
            is_lone = route.truck != NO_TRUCK and fleet[route.truck] == 1
            key = route.truck if is_lone else route.people[:1] or drives.name
            rivals[key].append(route.length * drives)
        for ends in rivals.values():
            self.model.add(length >= LinearExpr.sum(ends))

    def read(self, solver: CpSolver) -> list[Route]:
        return [route for route, drives in self._drives if solver.boolean_value(drives)]
