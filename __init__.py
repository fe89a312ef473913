"""A planner whose answers two independent solvers prove. Only the names in `__all__` are public."""

from .jobs.auditing import audit
from .jobs.checking import check
from .jobs.loading import load
from .jobs.solving import solve
from .problems.errors import ScenarioError, SolverError
from .problems.findings import AuditResult
from .problems.results import CheckResult, Result, Status, Verdict
from .problems.scenario import Scenario

__all__ = [
    "AuditResult",
    "CheckResult",
    "Result",
    "Scenario",
    "ScenarioError",
    "SolverError",
    "Status",
    "Verdict",
    "audit",
    "check",
    "load",
    "solve",
]
