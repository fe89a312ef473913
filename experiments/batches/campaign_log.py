"""What a campaign writes down, and which of the results of earlier runs still stand."""

import math
import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from functools import cache
from os.path import abspath

from ...adapters.outputs.results_log import Record, ResultsLog
from ...checking.settings import OWN_OPTIONS, Settings
from ...core.claims import ModelSize, SolvedModel
from ...core.results import CheckResult, Difference, Result, Status, Verdict

DAMAGE = (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError)  # from an edited record


@cache
def solver_versions() -> dict[str, str]:
    from importlib.metadata import version

    return {package: version(package) for package in ("emberplan", "ortools")}


class Journal:
    """It keeps only the offsets of earlier records in memory."""

    def __init__(
        self, log: ResultsLog, paths: Collection[str], settings: Settings, *, charge_pickup_turn: bool
    ) -> None:
        self._log = log
        self._time_limit = settings.time_limit or math.inf
        own = settings.user_heuristic
        self._settings = {
            "heuristic": own.fingerprint if own else settings.heuristic,
            "horizon": settings.horizon,
            "seed": settings.seed,
            "charge_pickup_turn": charge_pickup_turn,
            **settings.own_options,
            **settings.constraint_fingerprints,
            **({"method": list(settings.methods)} if settings.methods else {}),
        }
        self._standing: dict[tuple[str, str, str], int] = {}  # by path, name and hash
        self._errors: dict[str, tuple[str | None, str]] = {}  # the hash and reason, if a path's last word
        for offset, record in log.records():
            with suppress(*DAMAGE):
                self._note(offset, record)

        # A record whose file is not in this run may stand for one file that has moved.
        present = set(map(abspath, paths))
        self._moved: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for (path, name, sha256), offset in self._standing.items():
            if path not in present:
                self._moved[name, sha256].append(offset)

    def recall(self, path: str, name: str, sha256: str) -> CheckResult | None:
        offset = self._standing.get((abspath(path), name, sha256))
        if offset is None and (moved := self._moved.get((name, sha256))):
            offset = moved.pop()
        if offset is not None:
            with suppress(*DAMAGE):
                return replace(_restore(self._log.record_at(offset)), path=path)
        return None

    def write(self, checked: CheckResult, sha256: str | None) -> None:
        if self._errors.get(abspath(checked.path)) == (sha256, checked.reason):
            return  # a file that stays bad does not add a line on every run
        limit = None if math.isinf(self._time_limit) else self._time_limit
        self._log.append(
            checked.to_dict()
            | {
                "sha256": sha256,
                "settings": self._settings | {"time_limit": limit},
                "versions": solver_versions() | {"python": sys.version.split()[0]},
            }
        )

    def _note(self, offset: int, record: Record) -> None:
        path, verdict = abspath(record["path"]), record["verdict"]
        self._errors.pop(path, None)
        same_settings = self._settings.items() <= record["settings"].items() and all(
            name in self._settings for name in (*OWN_OPTIONS, "method") if name in record["settings"]
        )
        if not (same_settings and solver_versions().items() <= record["versions"].items()):
            return
        more_time_now = self._time_limit > (record["settings"]["time_limit"] or math.inf)
        if verdict == Verdict.ERROR:
            self._errors[path] = record["sha256"], record["reason"]
        elif not (verdict == Verdict.INCONCLUSIVE and more_time_now):
            self._standing[path, record["name"], record["sha256"]] = offset


def _restore(record: Record) -> CheckResult:
    again = record["without_presolve"]
    return CheckResult(
        name=record["name"],
        path=record["path"],
        verdict=Verdict(record["verdict"]),
        reason=record["reason"],
        results=tuple(restore_result(values) for values in record["results"]),
        without_presolve=again and restore_result(again),
        difference=Difference(**record["difference"]) if "difference" in record else None,
    )


def restore_result(values: Record) -> Result:
    known = {field.name: values[field.name] for field in fields(Result) if field.name in values}
    for key in ("cost", "lower_bound"):
        known[key] = values[f"{key}_exact"] and Fraction(values[f"{key}_exact"])
    known["status"] = Status(values["status"])
    known["model_size"] = values["model_size"] and ModelSize(**values["model_size"])
    known["horizons"] = tuple(map(_restore_model, values.get("horizons", ())))
    for key in ("people", "trucks", "shelters", "warnings"):
        known[key] = None if values.get(key) is None else tuple(values[key])
    return Result(**known)


def _restore_model(values: Record) -> SolvedModel:
    known = {field.name: values[field.name] for field in fields(SolvedModel) if field.name in values}
    known["bound"] = values["bound_exact"] and Fraction(values["bound_exact"])
    return SolvedModel(**known)
