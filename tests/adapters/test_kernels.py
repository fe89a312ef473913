"""A compiled kernel is kept on disk, and a later process runs it without Numba."""

import os
import subprocess
import sys

import numpy as np
import pytest

from emberplan.adapters import kernel_cache
from emberplan.adapters.kernel import _type_of
from emberplan.adapters.machine_code import compile_for

PROGRAM = """
import sys
import numpy as np
from emberplan.adapters.kernel import Kernel
from emberplan.core.budget import Budget

STEP = int(sys.argv[1])

@Kernel
def total(numbers, divisor):
    room = np.empty(len(numbers), numbers.dtype)
    for index in range(len(numbers)):
        room[index] = numbers[index] + STEP
    return room.sum() // divisor, len(room)

run = total.sized(10**9, Budget())
print(*run(np.arange(5), 2), "numba" in sys.modules)
if len(sys.argv) > 2:
    try:
        run(np.arange(5), 0)
    except ZeroDivisionError:
        print(*run(np.arange(4) / 2, 1))  # other types, which Numba compiles after all
"""


def test_a_second_process_needs_no_numba_unless_a_type_or_a_constant_changes(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)

    def printed(*arguments):
        return subprocess.run(
            [sys.executable, program, *arguments], capture_output=True, check=True
        ).stdout.split()

    assert printed("0") == [b"5", b"5", b"True"]
    assert printed("0", "on") == [b"5", b"5", b"False", b"3.0", b"4"]
    assert printed("2") == [b"10", b"5", b"True"]


def double(number):
    return 2 * number


def test_a_damaged_kernel_is_not_loaded_and_an_unwritable_cache_is_done_without(monkeypatch, tmp_path):
    blocked, file = tmp_path / "blocked" / "double.kernel", tmp_path / "double.kernel"
    blocked.parent.touch()
    monkeypatch.setattr(kernel_cache, "_files", lambda function, signature: [blocked, file])
    _, code = compile_for(double, (21,))
    kernel_cache.store(double, "int", code)
    assert kernel_cache.load(double, "int")(21) == 42
    assert kernel_cache.load(double, "float") is None
    whole = file.read_bytes()
    for damaged in (b"", whole[:-1], whole[:200] + bytes(300) + whole[500:]):
        file.write_bytes(damaged)
        assert kernel_cache.load(double, "int") is None
    monkeypatch.setattr(kernel_cache, "_files", lambda function, signature: [blocked])
    kernel_cache.store(double, "int", code)
    assert sorted(os.listdir(tmp_path)) == ["blocked", "double.kernel"]


def test_arguments_share_code_exactly_when_numba_gives_them_one_type():
    numba = pytest.importorskip("numba")
    square, frozen = np.zeros((3, 3)), np.zeros(3)
    frozen.flags.writeable = False
    arrays = [
        square,
        square.T,
        square[:, 0],
        square[0],
        square[:1],
        frozen,
        np.zeros(3, np.int32),
        np.zeros(3, bool),
    ]
    samples = [
        *arrays,
        1,
        np.int64(1),
        np.int32(1),
        1.0,
        np.float64(1),
        True,
        np.True_,
        (1, 2.0),
        (1, frozen),
    ]
    for one in samples:
        for other in samples:
            assert (_type_of(one) == _type_of(other)) == (numba.typeof(one) == numba.typeof(other))
