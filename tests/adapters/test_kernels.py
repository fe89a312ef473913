"""Kernels are compiled off the clock, and their cache never gives stale or damaged code."""

import os
import subprocess
import sys
import threading
import time
from importlib import import_module
from typing import NamedTuple

import numba
import numpy as np
import pytest

import emberplan
from emberplan.adapters import jit
from emberplan.adapters.kernel import Kernel, _type_of
from emberplan.core import clock
from emberplan.core.budget import Budget, OutOfBudgetError
from emberplan.ui.cli.output_files import OutputFiles
from emberplan.ui.views.pace import current_pace

STEPS = """
from emberplan.adapters.kernel import inlined_helper
STEP = {step}
@inlined_helper
def stepped(number):
    return number {sign} STEP
"""
SUMS = """
from typing import NamedTuple
from emberplan.adapters.kernel import Kernel, helper
from steps import stepped
class Row(NamedTuple):
    numbers: object
@helper
def at(row, index):
    return stepped(row.numbers[index])
@Kernel
def total(row):
    return at(row, 0) + at(row, 1)
"""
SMALL_FIRE = """
kind: wildfire
terrain: {generate: plains, seed: 2, size: 16}
fuel: {mix: [trees, sticks], seed: 2}
ignitions: [{row: 8, col: 8}]
minutes: 30
"""
PROGRAM = """
import sys, numpy, sums
from emberplan.core.budget import Budget
print(sums.total.sized(10**9, Budget())(sums.Row(numpy.array([3, 4], sys.argv[1]))))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "steps.py").write_text(STEPS.format(step=1, sign="+"))
    (tmp_path / "sums.py").write_text(SUMS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    yield tmp_path
    forget_modules()


def forget_modules():
    for name in ("steps", "sums"):
        sys.modules.pop(name, None)


def total_afresh(dtype=int):
    """The total, and whether it came from the cache."""
    forget_modules()
    sums = import_module("sums")
    row = sums.Row(np.array([3, 4], dtype))
    compiled = sums.total._compile((row,), Budget())
    return compiled(row), bool(compiled.stats.cache_hits)


def started(folder, dtype, **environment):
    command = [sys.executable, "-c", PROGRAM, dtype]
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | environment
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def test_a_change_to_a_constant_or_a_helper_in_another_file_is_noticed(folder):
    assert [total_afresh(), total_afresh()] == [(9, False), (9, True)]
    for step, sign, total in ((2, "+", 11), (2, "*", 14)):
        (folder / "steps.py").write_text(STEPS.format(step=step, sign=sign))
        assert total_afresh() == (total, False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc", "sha256"])
def test_a_damaged_file_is_replaced(folder, suffix):
    total_afresh()
    (file,) = folder.glob(f"__pycache__/*.{suffix}")
    damaged = bytearray(file.read_bytes())
    damaged[len(damaged) // 8] ^= 1
    file.write_bytes(damaged)
    assert [total_afresh(), total_afresh()] == [(9, False), (9, True)]


def test_a_kernel_runs_where_no_folder_can_be_written(folder, monkeypatch):
    (folder / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(folder / "__pycache__"))
    assert [total_afresh(), total_afresh()] == [(9, False), (9, False)]


@pytest.mark.slow
def test_processes_may_compile_at_once_or_not_at_all(folder):
    runs = [
        started(folder, "int64"),
        started(folder, "float64"),
        started(folder, "int8", NUMBA_DISABLE_JIT="1"),
    ]
    assert [run.communicate()[0].strip() for run in runs] == ["9", "9.0", "9"]
    assert [total_afresh(int), total_afresh(float)] == [(9, True), (9.0, True)]


@pytest.fixture
def hour_long_compiles(monkeypatch):
    """Time moves only in compiles, and every kernel needs one. Gives the list of them."""
    compiles = []

    class Time:
        monotonic = staticmethod(lambda: 3600.0 * len(compiles))

    class HourLong:
        is_stored = False

        def __init__(self, kernel, arguments, helpers):
            self._kernel = kernel

        def finish(self):
            compiles.append(self._kernel)
            return self._kernel

    sized, fresh = Kernel.sized, {}
    monkeypatch.setattr(clock, "time", Time)
    monkeypatch.setattr(clock.SOLVER_CLOCK, "_state", (0.0, None))
    monkeypatch.setattr(jit, "Compilation", HourLong)
    monkeypatch.setattr(Kernel, "interpreted_seconds_left", 0.0)
    monkeypatch.setattr(
        Kernel, "sized", lambda self, *rest: sized(fresh.setdefault(self, Kernel(self._function)), *rest)
    )
    return compiles


@pytest.mark.parametrize("scenario", ["assignment", "ridge"])
def test_a_first_run_has_its_whole_time_limit(hour_long_compiles, scenario):
    result = emberplan.solve(scenario, method="branch-and-price", time_limit=3)
    assert hour_long_compiles
    assert (result.status, result.seconds) == ("optimal", 0)


def test_a_compile_in_one_thread_stops_shares_and_the_deadline_for_files(hour_long_compiles, tmp_path):
    run, files, left = Budget(3), OutputFiles(time_limit=3), []
    share = run.share(1)
    thread = threading.Thread(target=Kernel(abs).sized(1, Budget()), args=(1,))
    thread.start()
    thread.join()
    files.write((tmp_path, lambda _: left.append(current_pace().deadline - clock.SOLVER_CLOCK.now())))
    assert hour_long_compiles == [abs]
    assert (run.remaining, share.remaining) == (3, 1)
    assert 3 < left[0] < 6


def test_the_clock_goes_on_once_the_last_compile_ends():
    own = clock.Clock()
    with own.stopped():
        stopped_at = own.now()
        with own.stopped():
            time.sleep(0.001)
        time.sleep(0.001)
        assert own.now() == pytest.approx(stopped_at, abs=1e-6)
    time.sleep(0.001)
    assert own.now() > stopped_at + 0.0009


def test_a_compile_is_announced_and_after_ctrl_c_nothing_waits_for_it(hour_long_compiles, monkeypatch):
    interrupt, may_end, stages = threading.Event(), threading.Event(), []
    monkeypatch.setattr(jit.Compilation, "finish", lambda self: may_end.wait(60))
    monkeypatch.setattr(Kernel, "_abandoned", None)
    budget = Budget(
        interrupt=interrupt, on_progress=lambda seen: (stages.append(seen.stage), interrupt.set())
    )
    with pytest.raises(OutOfBudgetError, match="interrupted"):
        Kernel(abs).sized(1, budget)(-2)
    assert Kernel(abs).sized(1, Budget())(-2) == 2
    may_end.set()
    assert stages[0].startswith("compiling")


def test_small_scenarios_of_every_kind_do_not_import_numba(tmp_path):
    fire = tmp_path / "fire.yaml"
    fire.write_text(SMALL_FIRE)
    program = """
import sys, emberplan
for name in ("assignment", "ridge", "sort-easy", "parking-8", "hill"):
    assert emberplan.solve(name).plan and "numba" not in sys.modules, name
emberplan.simulate(sys.argv[1])
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program, fire], check=True)


class Pair(NamedTuple):
    one: int
    other: int


def test_arguments_that_share_code_have_one_type_for_numba():
    square, frozen = np.zeros((3, 3)), np.zeros(3)
    frozen.flags.writeable = False
    arrays = [square, square.T, square[:, 0], square[0], square[:1], frozen, np.zeros(3, np.int32)]
    samples = [*arrays, 1, np.int32(1), 1.0, True, (1, 2.0), (1, 2), Pair(1, 2), (1, frozen)]
    for one in samples:
        for other in samples:
            assert (_type_of(one) == _type_of(other)) == (numba.typeof(one) == numba.typeof(other))
