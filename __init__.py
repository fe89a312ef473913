"""A planner whose answers two independent solvers prove. Only the names in `__all__` are public."""

from .jobs.auditing import audit
from .jobs.checking import check
from .jobs.comparing import compare
from .jobs.exporting import export_model
from .jobs.generating import generate
from .jobs.loading import load
from .jobs.simulating import simulate
from .jobs.solving import solve
from .jobs.sweeping import sweep_horizon
from .jobs.verifying import verify
from .problems.errors import ScenarioError, SolverError
from .problems.experiments import ComparedResult, ExportedModel, HorizonPoint, Sweep
from .problems.findings import AuditResult
from .problems.grades import VerifyResult
from .problems.results import CheckResult, Result, Status, Verdict
from .problems.scenario import Scenario
from .problems.wildfire.outcome import SimulationResult

__all__ = [
    "AuditResult",
    "CheckResult",
    "ComparedResult",
    "ExportedModel",
    "HorizonPoint",
    "Result",
    "Scenario",
    "ScenarioError",
    "SimulationResult",
    "SolverError",
    "Status",
    "Sweep",
    "Verdict",
    "VerifyResult",
    "audit",
    "check",
    "compare",
    "export_model",
    "generate",
    "load",
    "simulate",
    "solve",
    "sweep_horizon",
    "verify",
]
