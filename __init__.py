"""A planner whose answers two independent solvers prove. Only the names in `__all__` are public."""

from .checking.checking import check
from .checking.loading import load
from .checking.solving import solve
from .core.errors import ScenarioError, SolverError
from .core.experiments import ComparedResult, ExportedModel, HorizonPoint, Sweep
from .core.findings import AuditResult
from .core.grades import VerifyResult
from .core.results import CheckResult, Result, Status, Verdict
from .core.scenario import Scenario
from .domains.wildfire.outcome import SimulationResult
from .experiments.auditing import audit
from .experiments.comparing import compare
from .experiments.exporting import export_model
from .experiments.generating import generate
from .experiments.simulating import simulate
from .experiments.sweeping import sweep_horizon
from .experiments.verifying import verify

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
