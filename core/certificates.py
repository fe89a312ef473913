"""A certificate, and the check of one, as users and their scripts see them."""

from dataclasses import dataclass, field
from typing import Any

from .display import Shown
from .results import Result

CERTIFICATE_FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Certificate(Shown):
    """A result, and the evidence for as much of it as the checker has confirmed."""

    result: Result
    document: dict[str, Any] = field(repr=False, hash=False)  # what the file holds
    why_weaker: str | None = None  # None if it claims all that the result does

    @property
    def claim(self) -> dict[str, Any]:
        return dict(self.document["claim"])

    def to_dict(self) -> dict[str, Any]:
        """The object that `solve --certificate FILE --json` prints, ready for `json.dumps`."""
        return self.result.to_dict() | {"certificate": {"claim": self.claim, "why_weaker": self.why_weaker}}


@dataclass(frozen=True, kw_only=True)
class CertificateCheck(Shown):
    """What the checker made of a certificate. One that fails tells nothing, so only `reason` is then set."""

    path: str
    proved: bool
    reason: str | None = None
    scenario: str | None = None  # the path of the one that it was compared with
    name: str | None = None
    kind: str | None = None
    horizon: int | None = None  # within which the claim holds
    claim: dict[str, Any] | None = field(default=None, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `check-certificate --json` prints, ready for `json.dumps`."""
        return dict(vars(self))
