"""Writing a certificate and checking one, as `measure.py` runs them."""

from measure import Answer

import emberplan

METHOD = "branch-and-price"


def is_full(claim: dict) -> bool:
    return claim["status"] not in ("feasible", "unknown")


def write(path: str, out: str, seconds: float) -> Answer:
    made = emberplan.certify(path, out, method=METHOD, time_limit=seconds)
    note = made.why_weaker or ("" if is_full(made.claim) else made.result.reason)
    return Answer(made.claim["status"], "all" * is_full(made.claim), nodes=made.result.nodes, note=note)


def check(out: str, path: str, seconds: float) -> Answer:
    checked = emberplan.check_certificate(out, path, time_limit=seconds)
    return Answer("checked", "all" * checked.proved, note=checked.reason or "")
