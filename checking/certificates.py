"""Puts a certificate before the checker, and holds it to the scenario that it should be about."""

import json
import os
import reprlib
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

from ..adapters.scenarios.mappings import LABEL
from ..core.budget import Budget, Progress
from ..core.certificates import Certificate, CertificateCheck
from ..core.errors import ScenarioError
from ..core.scenario import Scenario
from .constraints import refuse_constraints
from .loading import ScenarioLike, as_scenario
from .settings import Settings, Watcher
from .spelling_out import compile_scenario

CertificateLike = Certificate | str | os.PathLike[str] | Mapping[str, Any]

DEFAULT_CHECKING_TIME = 600.0
_NOT_COMPARED = ("name", "derived")
_ABSENT = object()


def check_certificate(
    certificate: CertificateLike,
    scenario: ScenarioLike | None = None,
    *,
    time_limit: float | None = DEFAULT_CHECKING_TIME,
) -> CertificateCheck:
    """Check a certificate: a file, what a file holds, or what `certify` returned.

    With a `scenario`, it must also be about that one. Raises ScenarioError if either cannot be read.
    """
    loaded = None if scenario is None else as_scenario(scenario)
    return examine(certificate, loaded, Settings(time_limit=time_limit), Watcher())


def examine(
    given: CertificateLike, scenario: Scenario | None, settings: Settings, watcher: Watcher
) -> CertificateCheck:
    from .. import certificate as checker
    from ..adapters.checker_effort import BudgetedEffort

    if scenario:
        refuse_constraints(scenario, "a certificate")
    budget = checking_budget(settings.time_limit, watcher)
    path = os.fspath(given) if isinstance(given, str | os.PathLike) else LABEL
    compared = scenario.path if scenario else None
    try:
        document = checker.read(path) if isinstance(given, str | os.PathLike) else _document_of(given)
        if scenario and (difference := _difference(document, scenario)):
            raise checker.Unproved(f"it is about another scenario: {difference}")
        checker.check(document, BudgetedEffort(budget))
    except checker.Unreadable as error:
        raise ScenarioError(f"{path}: cannot be read as a certificate: {error}") from None
    except checker.Unproved as error:
        return CertificateCheck(path=path, proved=False, reason=str(error), scenario=compared)
    claim, about = document["claim"], document["scenario"]
    return CertificateCheck(
        path=path,
        proved=True,
        scenario=compared,
        name=name if isinstance(name := about.get("name"), str) else None,
        kind=about["kind"],
        horizon=claim.get("horizon", about.get("horizon")),
        claim=claim,
    )


def checking_budget(seconds: float | None, watcher: Watcher) -> Budget:
    budget = Budget(
        seconds, interrupt=watcher.interrupt, on_progress=partial(watcher.on_progress, "certificate")
    )
    budget.report(Progress("checking"))
    return budget


def _document_of(given: object) -> Any:
    if isinstance(given, Certificate):
        return given.document
    return dict(given) if isinstance(given, Mapping) else given


def _difference(document: Any, scenario: Scenario) -> str | None:
    """The first one. What holds no scenario at all is left for the checker to refuse."""
    stated = document.get("scenario") if isinstance(document, dict) else None
    if not (isinstance(stated, dict) and "kind" in stated):
        return None
    is_alike = stated["kind"] == scenario.kind
    real = json.loads(json.dumps(compile_scenario(scenario))) if is_alike else {"kind": scenario.kind}
    ours, theirs = ({key: one[key] for key in one if key not in _NOT_COMPARED} for one in (real, stated))
    for place, here, there in _differences("", theirs, ours):
        return f"{place.removeprefix('.')} is {_brief(here)} in it, but {_brief(there)} in {scenario.path}"
    return None


def _differences(place: str, stated: object, real: object) -> Iterator[tuple[str, object, object]]:
    if stated == real:
        return
    if isinstance(stated, dict) and isinstance(real, dict):
        for key in real | stated:
            yield from _differences(f"{place}.{key!s:.40}", stated.get(key, _ABSENT), real.get(key, _ABSENT))
    elif isinstance(stated, list) and isinstance(real, list):
        if len(stated) != len(real):
            yield f"the length of {place.removeprefix('.')}", len(stated), len(real)
        for index, pair in enumerate(zip(stated, real, strict=False)):
            yield from _differences(f"{place}[{index}]", *pair)
    elif isinstance(stated, str) and isinstance(real, str) and max(len(stated), len(real)) > 25:
        start = next(at for at, (one, other) in enumerate(zip_longest(stated, real)) if one != other)
        yield f"{place}, from character {start},", stated[start : start + 20], real[start : start + 20]
    else:
        yield place, stated, real


def _brief(value: object) -> str:
    if value is _ABSENT:
        return "absent"
    return json.dumps(value) if value is None or isinstance(value, bool) else reprlib.repr(value)
