"""What a certificate proves, and what it does not, in plain words."""

from fractions import Fraction
from typing import Any

from ...core.certificates import Certificate, CertificateCheck
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE
from .text import counted, exact, printable
from .view import view_of

_LONGEST_NAME = 200
_LARGEST_WITH_DECIMALS = 10**100  # where there is no plan any bound is true, even one that no float holds


def certificate_facts(made: Certificate) -> list[tuple[str, str]]:
    """For the summary of `solve`."""
    result, claim = made.result, made.claim
    proved = _proved(claim, result.kind, result.horizon)
    if made.why_weaker:
        return [("Certificate", f"proves less than the result: {proved}"), ("Why less", made.why_weaker)]
    has_better_plan = claim["cost_exact"] is not None and made.document["plan"] != result.to_dict()["plan"]
    note = "holds the better plan of branch-and-price, and " if has_better_plan else ""
    return [("Certificate", f"{note}proves this: {proved}")]


def check_facts(checked: CertificateCheck) -> list[tuple[str, str]]:
    opening = [("Certificate", printable(checked.path))]
    if checked.claim is None or checked.kind is None:
        return [*opening, ("Verdict", "not proved"), ("Reason", printable(str(checked.reason)))]
    about = f"the same as {checked.scenario}" if checked.scenario else "as the certificate states it"
    name = (checked.name or "unnamed")[:_LONGEST_NAME]
    open_ends = [
        *_not_proved(checked.claim, checked.horizon),
        *(() if checked.scenario else ["that this is the scenario you mean; name its file to compare them"]),
    ]
    return [
        *opening,
        ("Scenario", printable(f"{name} ({checked.kind}), {about}")),
        ("Verdict", "all that it claims is proved"),
        ("Status", checked.claim["status"]),
        ("Proved", _proved(checked.claim, checked.kind, checked.horizon)),
        *(("Not shown", words) for words in open_ends),
    ]


def _proved(claim: dict[str, Any], kind: str, horizon: int | None) -> str:
    view = view_of(kind)
    plan = "plan" if horizon is None else f"plan of at most {counted(horizon, view.length_unit)}"
    if claim["status"] in PROVED_IMPOSSIBLE:
        return f"there is no {plan}"
    facts, rival = [], plan
    if claim["cost_exact"] is not None:
        loss = f"loses {claim['lost']}" if claim["lost"] else "leaves nobody behind"
        length = counted(claim["length"], view.length_unit)
        cost = f"{view.cost_name} {_number(claim['cost_exact'])}"
        facts.append(f"its plan is legal, {loss}, has {cost} and takes {length}")
        rival = f"{plan} that {'loses no more' if claim['lost'] else 'leaves nobody behind'}"
    if claim["lost_bound"]:
        facts.append(f"no {plan} loses less than {claim['lost_bound']}")
    if claim["status"] in PROVED_BEST:
        facts.append(f"no {rival} has less {view.cost_name}, and none with the same is shorter")
    elif Fraction(claim["lower_bound_exact"] or 0):
        facts.append(f"no {rival} has less {view.cost_name} than {_number(claim['lower_bound_exact'])}")
    return "; ".join(facts) or "nothing, as it has neither a plan nor a bound"


def _not_proved(claim: dict[str, Any], horizon: int | None) -> list[str]:
    open_ends = {"feasible": ["that the plan is the best"], "unknown": ["whether there is a plan"]}
    return open_ends.get(claim["status"], []) + ["anything about longer plans"] * (horizon is not None)


def _number(text: str) -> str:
    value = Fraction(text)
    return exact(value) if value < _LARGEST_WITH_DECIMALS else text
