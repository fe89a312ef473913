"""A planner whose answers two independent solvers prove. Only the names in `__all__` are public."""

from .core import display as _display

# Names are imported on first use, so that the command can take over Ctrl-C before anything slow happens.
TYPE_CHECKING = False  # even importing `typing` is slow
if TYPE_CHECKING:
    from .checking.certificates import check_certificate
    from .checking.certifying import certify
    from .checking.checking import check
    from .checking.loading import load
    from .checking.solving import solve
    from .checking.spelling_out import compile_scenario, json_schema
    from .core.certificates import Certificate, CertificateCheck
    from .core.constraints import Constraint, Move, Refusal, Turn
    from .core.errors import ScenarioError, SolverError
    from .core.experiments import ComparedResult, ExportedModel, HorizonPoint, Sweep
    from .core.findings import AuditResult
    from .core.grades import VerifyResult
    from .core.needs import Needs, NeedsPoint
    from .core.replans import ReplanResult
    from .core.results import CheckResult, Result, Status, Verdict
    from .core.scenario import Scenario
    from .core.searches import SearchRecord
    from .domains.wildfire.outcome import SimulationResult
    from .experiments.auditing import audit
    from .experiments.comparing import compare
    from .experiments.generation.generating import generate
    from .experiments.horizons.each_horizon import sweep_horizon
    from .experiments.marking.grading import grade
    from .experiments.marking.verifying import verify
    from .experiments.needs.asking import needs
    from .experiments.open_models.exporting import export_model
    from .experiments.open_models.modelling import OpenModel, build_model
    from .experiments.replanning import replan
    from .experiments.search_recording import record_search
    from .experiments.simulating import simulate
    from .experiments.sweeps.points import WhatIf, WhatIfPoint
    from .experiments.sweeps.sweeping import sweep
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING


def _presenter() -> "_display.Presenter":
    from .ui.views import presenter

    return presenter


_display.install(_presenter)

_HOMES = {
    "AuditResult": ".core.findings",
    "Certificate": ".core.certificates",
    "CertificateCheck": ".core.certificates",
    "CheckResult": ".core.results",
    "ComparedResult": ".core.experiments",
    "Constraint": ".core.constraints",
    "ExportedModel": ".core.experiments",
    "HorizonPoint": ".core.experiments",
    "Move": ".core.constraints",
    "Needs": ".core.needs",
    "NeedsPoint": ".core.needs",
    "OpenModel": ".experiments.open_models.modelling",
    "Refusal": ".core.constraints",
    "ReplanResult": ".core.replans",
    "Result": ".core.results",
    "Scenario": ".core.scenario",
    "ScenarioError": ".core.errors",
    "SearchRecord": ".core.searches",
    "SimulationResult": ".domains.wildfire.outcome",
    "SolverError": ".core.errors",
    "Status": ".core.results",
    "Sweep": ".core.experiments",
    "Turn": ".core.constraints",
    "Verdict": ".core.results",
    "VerifyResult": ".core.grades",
    "WhatIf": ".experiments.sweeps.points",
    "WhatIfPoint": ".experiments.sweeps.points",
    "audit": ".experiments.auditing",
    "build_model": ".experiments.open_models.modelling",
    "certify": ".checking.certifying",
    "check": ".checking.checking",
    "check_certificate": ".checking.certificates",
    "compare": ".experiments.comparing",
    "compile_scenario": ".checking.spelling_out",
    "json_schema": ".checking.spelling_out",
    "export_model": ".experiments.open_models.exporting",
    "generate": ".experiments.generation.generating",
    "grade": ".experiments.marking.grading",
    "load": ".checking.loading",
    "needs": ".experiments.needs.asking",
    "record_search": ".experiments.search_recording",
    "replan": ".experiments.replanning",
    "simulate": ".experiments.simulating",
    "solve": ".checking.solving",
    "sweep": ".experiments.sweeps.sweeping",
    "sweep_horizon": ".experiments.horizons.each_horizon",
    "verify": ".experiments.marking.verifying",
}

__all__ = [
    "AuditResult",
    "Certificate",
    "CertificateCheck",
    "CheckResult",
    "ComparedResult",
    "Constraint",
    "ExportedModel",
    "HorizonPoint",
    "Move",
    "Needs",
    "NeedsPoint",
    "OpenModel",
    "Refusal",
    "ReplanResult",
    "Result",
    "Scenario",
    "ScenarioError",
    "SearchRecord",
    "SimulationResult",
    "SolverError",
    "Status",
    "Sweep",
    "Turn",
    "Verdict",
    "VerifyResult",
    "WhatIf",
    "WhatIfPoint",
    "audit",
    "build_model",
    "certify",
    "check",
    "check_certificate",
    "compare",
    "compile_scenario",
    "export_model",
    "generate",
    "grade",
    "json_schema",
    "load",
    "needs",
    "record_search",
    "replan",
    "simulate",
    "solve",
    "sweep",
    "sweep_horizon",
    "verify",
]
