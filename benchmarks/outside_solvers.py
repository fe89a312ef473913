"""Runs MiniZinc and Fast Downward on an exported model, for the ladder and the tests."""

import importlib.util
import math
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_UNSOLVABLE = (10, 11)  # Fast Downward's exit codes for a proof, by its translator or its search
_OUT_OF_TIME_OR_MEMORY = (20, 21, 22, 23, 24, 232)  # the last is SIGXCPU


@dataclass(frozen=True)
class Outcome:
    output: str  # what `verify` reads
    has_plan: bool
    is_proved: bool  # that the plan is a best one, or that there is none


def missing(solver: str) -> str | None:
    """Why the solver of this name cannot run, if it cannot."""
    if solver == "minizinc" and not shutil.which("minizinc"):
        return "MiniZinc is not on PATH; install it with Gecode, as in: apt-get install minizinc"
    if solver == "fast-downward" and not importlib.util.find_spec("up_fast_downward"):
        return "Fast Downward is not installed; run: .venv/bin/pip install up-fast-downward"
    return None


def run_minizinc(model: Path, seconds: float, *options: str) -> Outcome:
    command = ["minizinc", "--solver", "gecode", "--time-limit", str(math.ceil(1000 * seconds)), *options]
    output = subprocess.run([*command, model], capture_output=True, text=True, check=True).stdout
    return Outcome(output, "-" * 10 in output, "=" * 10 in output or "=UNSATISFIABLE=" in output)


def run_fast_downward(problem: Path, seconds: float) -> Outcome:
    """A* with LM-cut, in the problem's folder."""
    package = importlib.util.find_spec("up_fast_downward").submodule_search_locations[0]
    plan = problem.with_name("sas_plan")
    finished = subprocess.run(
        [
            *(sys.executable, Path(package, "downward", "fast-downward.py")),
            *("--overall-time-limit", str(math.ceil(seconds) + 1), "--overall-memory-limit", "4G"),
            *(f"{problem.stem}-domain.pddl", problem.name, "--search", "astar(lmcut())"),
        ],
        cwd=problem.parent,
        capture_output=True,
        text=True,
    )
    if finished.returncode == 0:
        return Outcome(plan.read_text(encoding="utf-8"), True, True)
    if finished.returncode not in _UNSOLVABLE + _OUT_OF_TIME_OR_MEMORY:
        raise RuntimeError(finished.stdout + finished.stderr)
    return Outcome("", False, finished.returncode in _UNSOLVABLE)
