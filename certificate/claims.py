"""Holds a claim against its plan, and says which rivals its proof has to rule out."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from .effort import Effort, Exhausted
from .evacuation import Evacuation
from .network import FAR
from .reading import Unproved, Unreadable, fraction, keys, text, whole
from .rescue import Rescue
from .steps import Follower, Gap
from .windows import Rival

_CLAIMED = "status lost cost_exact length lost_bound lower_bound_exact"
_STATUS = "(optimal|infeasible)(_within_horizon)?|feasible|unknown"


def check(document: Any, effort: Effort | None = None) -> None:
    """Returns if all that the certificate claims is proved. Otherwise raises Unproved, or Unreadable."""
    claim = _Claim(document, effort or Effort())
    for part in ("lost", "distress"):
        if gap := next(claim.gaps(part), None):
            raise Unproved(f"under '{part}', {gap.reason}")


def strongest_claim(document: Any, effort: Effort | None = None) -> tuple[dict[str, Any], str | None]:
    """As much of the claim as the proof shows in the time, and why that is not all of it.

    Raises Unproved if the plan is not as claimed.
    """
    stated = document["claim"]
    weaker = stated | {"status": "unknown" if document["plan"] is None else "feasible"}
    try:
        claim = _Claim(document, effort or Effort())
        lost, distress = list(claim.gaps("lost")), list(claim.gaps("distress"))
    except Exhausted as stop:
        return weaker | {"lost_bound": 0, "lower_bound_exact": "0"}, str(stop)
    if not (lost or distress):
        return stated, None
    weaker["lost_bound"] = min((gap.branch.lost_floor for gap in lost), default=claim.lost_bound)
    floor = min((gap.branch.floor for gap in distress), default=None)
    weaker["lower_bound_exact"] = str(claim.lower_bound if floor is None else Fraction(floor, claim.scale))
    return weaker, [*lost, *distress][0].reason


class _Claim:
    def __init__(self, document: Any, effort: Effort) -> None:
        keys(document, "the certificate", "scenario plan claim proof", "format")
        whole(document.get("format", 1), "the format", 1, 1)
        claim = keys(document["claim"], "the claim", _CLAIMED, "horizon")
        self._proof = keys(document["proof"], "the proof", "", "lost distress memory cuts")
        scenario, plan = document["scenario"], document["plan"]
        kind = text(keys(scenario, "the scenario", "kind", None)["kind"], "the kind", "rescue|evacuation")
        self._status, _, is_within = text(claim["status"], "the status", _STATUS).partition("_")
        horizon = scenario.get("horizon") if claim.get("horizon") is None else claim["horizon"]
        self._horizon = FAR - 1 if horizon is None else whole(horizon, "the horizon", 0, 100_000)
        least, bound = claim["lost_bound"], claim["lower_bound_exact"]
        self.lost_bound = 0 if least is None else whole(least, "lost_bound", 0, FAR)
        self.lower_bound = Fraction(0) if bound is None else fraction(bound, "lower_bound_exact")
        self._rules = rules = Rescue(scenario, effort) if kind == "rescue" else Evacuation(scenario, effort)
        self.scale, everybody = rules.scale, sum(person.weight for person in rules.people)
        self._most_lost = everybody if rules.leave_behind else 0

        if self._status in ("optimal", "infeasible") and bool(is_within) != (horizon is not None):
            raise Unproved("the status must say whether it holds only within a horizon")
        if (plan is None) != (self._status in ("infeasible", "unknown")):
            raise Unproved("the status and the plan contradict each other")
        if plan is None:
            if [claim["lost"], claim["cost_exact"], claim["length"]] != [None] * 3:
                raise Unproved("there is a score, but no plan")
            return
        pickups, self._length = rules.replay(plan)
        lost = everybody - sum(rules.people[person].weight for person in pickups)
        cost = Fraction(sum(rules.people[at].curve.at(turn) for at, turn in pickups.items()), self.scale)
        if lost > self._most_lost or self._length > self._horizon:
            raise Unproved("the plan leaves somebody behind where it may not, or passes the horizon")
        stated = whole(claim["lost"], "lost", 0, FAR), fraction(claim["cost_exact"], "cost_exact")
        if (*stated, whole(claim["length"], "length", 0, FAR)) != (lost, cost, self._length):
            raise Unproved(f"the plan really loses {lost}, with distress {cost} in {self._length} turns")
        if self.lost_bound > lost or self.lower_bound > cost:
            raise Unproved("the plan is better than its own bounds")
        self._most_lost = lost
        if self._status == "optimal":
            self.lost_bound, self.lower_bound = lost, cost

    def gaps(self, part: str) -> Iterator[Gap]:
        grains = math.ceil(self.lower_bound * self.scale)
        horizon = min(self._horizon, self._rules.longest_plan)
        if part == "lost":
            below = FAR if self._status == "infeasible" else self.lost_bound
            rival = Rival(horizon, min(below - 1, self._most_lost))
        elif self._status == "optimal":
            rival = Rival(horizon, self._most_lost, grains, self._length - 1)
        else:
            rival = Rival(horizon, self._most_lost, -1 if self._status == "infeasible" else grains - 1)
        if rival.most_lost >= 0 and rival.most_cost != -1:
            try:
                yield from Follower(self._rules, self._proof, rival).gaps(self._proof.get(part, []))
            except RecursionError:
                raise Unreadable("the proof is nested too deeply") from None
