"""Runs one function in a process of its own, and measures it. It knows no kind of problem. POSIX only."""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
_POLL_SECONDS = 0.002


@dataclass(frozen=True)
class Answer:
    """What a contestant found."""

    status: str
    proved: str = ""  # in words, what it proved; empty when it stopped short
    cost: Fraction | None = None
    length: int | None = None
    bound: Fraction | None = None
    nodes: int | None = None
    note: str = ""
    lost: int = 0
    lost_bound: int | None = None


@dataclass(frozen=True)
class Process:
    exit_code: int | None  # None: killed for taking too long
    seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Run:
    answer: Answer
    seconds: float  # of the call, with whatever it imports
    process_seconds: float
    peak_mb: float


def above_zero(kind: type) -> Callable[[str], float]:
    """The type of an option that counts runs or seconds."""

    def number(text: str) -> float:
        if not kind(text) > 0:
            raise argparse.ArgumentTypeError("must be above 0")
        return kind(text)

    return number


def run_process(command: Sequence[str], kill_after: float) -> Process:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output) as child:
            killed = False
            # wait4 reports the peak memory of this one child, even if it had to be killed.
            # Linux starts that count at the parent's own peak, so the measuring process must stay small.
            while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
                if not killed and time.perf_counter() - started > kill_after:
                    os.kill(child.pid, 9)
                    killed = True
                time.sleep(_POLL_SECONDS)
            child.returncode = os.waitstatus_to_exitcode(ended[1])
        seconds = time.perf_counter() - started
        output.seek(0)
        exit_code = None if killed else child.returncode
        return Process(exit_code, seconds, ended[2].ru_maxrss / _MAXRSS_PER_MB, output.read())


def run_function(function: Callable[..., Answer], *arguments: Any, kill_after: float) -> Run:
    """`function` belongs to a module of this folder, and JSON can hold its arguments."""
    command = [sys.executable, __file__, function.__module__, function.__name__, json.dumps(arguments)]
    process = run_process(command, kill_after)
    if process.exit_code == 0:
        seconds, fields = json.loads(process.output.splitlines()[-1])
        exact = {key: Fraction(fields[key]) for key in ("cost", "bound") if fields[key] is not None}
        return Run(Answer(**fields | exact), seconds, process.seconds, process.peak_mb)
    status = "killed" if process.exit_code is None else "crashed"
    return Run(Answer(status), process.seconds, process.seconds, process.peak_mb)


def _call_and_print(module: str, name: str, arguments: str) -> None:
    function = getattr(importlib.import_module(module), name)
    started = time.perf_counter()
    answer = function(*json.loads(arguments))
    print("\n" + json.dumps([time.perf_counter() - started, vars(answer)], default=str))


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent))
    _call_and_print(*sys.argv[1:])
