"""Simulated annealing on routes, with collisions ignored. No proof rests on it."""

from ....adapters.kernel import Floats, Ints, Kernel, SmallInts


@Kernel
def anneal(
    routes: Ints,
    scores: Floats,
    costs: Floats,
    stride: int,
    penalties: Floats,
    last_pickup: Ints,
    may_skip: bool,
    travel: SmallInts,
    dice: Ints,
    tolerances: Floats,
    haste: float,
) -> None:
    """Try a change for each row of `dice`, and keep it if it adds less than its tolerance.

    `routes` is [the present, the best or a trial, truck]: a count, and then that many people. `scores` holds
    their cost and the turn of their exit, which weighs `haste`. `costs` is [turn // stride, person].
    """
    trucks, people, settled = routes.shape[1], len(last_pickup), len(travel) - 1
    now, best, trial = routes[0], routes[1], routes[2]
    for step in range(-trucks, len(dice)):
        throw = dice[max(step, 0)]
        one = throw[0] % trucks
        other = one if throw[1] % 4 == 0 else throw[1] // 4 % trucks
        here, there = 1 + throw[2] % (now[one, 0] + 1), 1 + throw[3] % (now[other, 0] + 1)
        style, given, taken = throw[4] % 8, throw[4] // 8 % 4, throw[4] // 32 % 4
        if step < 0:  # first, score each route as it stands
            one = other = step + trucks
            for slot in range(now[one, 0] + 1):
                trial[one, slot] = now[one, slot]
        elif one == other:  # reverse a stretch, or move its head to its end
            here, there = min(here, there), max(here, there)
            size = there - here
            if size < 2:
                continue
            for slot in range(now[one, 0] + 1):
                trial[one, slot] = now[one, slot]
            shift = (1 + given if style < 4 else size - 1 - given if style < 6 else throw[5]) % size
            for slot in range(size):
                offset = (slot + shift) % size
                if style < 2:
                    offset = size - 1 - slot
                elif taken == 0 and offset < shift:
                    offset = shift - 1 - offset
                elif taken == 1 and offset >= shift:
                    offset = size - 1 + shift - offset
                trial[one, here + slot] = now[one, here + offset]
        else:  # trade two short stretches, or two ends
            given = min(people if style < 2 else given, now[one, 0] + 1 - here)
            taken = min(people if style < 2 else taken, now[other, 0] + 1 - there)
            for _ in range(2):
                count = trial[one, 0] = now[one, 0] - given + taken
                for slot in range(1, count + 1):
                    if slot < here:
                        trial[one, slot] = now[one, slot]
                    elif slot >= here + taken:
                        trial[one, slot] = now[one, slot - taken + given]
                    else:
                        offset = here + taken - 1 - slot if style % 4 == 3 else slot - here
                        trial[one, slot] = now[other, there + offset]
                one, other, here, there, given, taken = other, one, there, here, taken, given

        rise = 0.0
        for side in range(1 if one == other else 2):
            truck = other if side else one
            origin, turn, cost = people + truck, 0, 0.0
            for slot in range(1, trial[truck, 0] + 1):
                person = trial[truck, slot]
                arrival = turn + int(travel[min(turn, settled), origin, person])
                if arrival > last_pickup[person]:
                    cost += penalties[person] * (1 if may_skip else arrival - last_pickup[person])
                    if may_skip:
                        continue
                origin, turn = person, arrival
                cost += costs[min(turn // stride, len(costs) - 1), person]
            turn += int(travel[min(turn, settled), origin, people])
            scores[2, truck, 0], scores[2, truck, 1] = cost, turn
            rise += cost - scores[0, truck, 0] + haste * (turn - scores[0, truck, 1])
        if step >= 0 and rise > tolerances[step]:
            continue

        for truck in (one, other):
            scores[0, truck, 0], scores[0, truck, 1] = scores[2, truck, 0], scores[2, truck, 1]
            for slot in range(trial[truck, 0] + 1):
                now[truck, slot] = trial[truck, slot]
        gain, length, best_length = 0.0, 0.0, 0.0
        for truck in range(trucks):
            gain += scores[1, truck, 0] - scores[0, truck, 0]
            length, best_length = max(length, scores[0, truck, 1]), max(best_length, scores[1, truck, 1])
        if step >= -1 and (gain > 1e-6 or (gain > -1e-6 and length < best_length)):
            for truck in range(trucks):
                scores[1, truck, 0], scores[1, truck, 1] = scores[0, truck, 0], scores[0, truck, 1]
                for slot in range(now[truck, 0] + 1):
                    best[truck, slot] = now[truck, slot]
