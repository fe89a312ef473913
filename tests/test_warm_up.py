"""A kernel that the warm-up misses is compiled while a user waits for a first answer."""

import importlib
import re
from pathlib import Path

import pytest

from emberplan.adapters.kernel import Kernel
from emberplan.warm_up import warm_up

ROOT = Path(__file__).parent.parent
NOT_SOURCE = ("benchmarks", "build", "tests")
# A function becomes a kernel by the decorator, by the class, or through the checker's `Effort`.
KERNEL = re.compile(r"(?:@Kernel\ndef |\bKernel\(|\.kernel\()(\w+)[(),]")


def every_kernel():
    for file in ROOT.glob("[!.]*/**/*.py"):
        path = file.relative_to(ROOT).with_suffix("")
        if path.parts[0] not in NOT_SOURCE:
            for name in KERNEL.findall(file.read_text(encoding="utf-8")):
                yield getattr(importlib.import_module(".".join(("emberplan", *path.parts))), name)


def names(kernels):
    functions = (kernel._function if isinstance(kernel, Kernel) else kernel for kernel in kernels)
    return {f"{function.__module__}.{function.__name__}" for function in functions}


@pytest.mark.slow
def test_warming_up_runs_every_kernel(monkeypatch):
    ran, run = set(), Kernel._run
    monkeypatch.setattr(Kernel, "_run", lambda self, *given: ran.add(self) or run(self, *given))
    monkeypatch.setattr(Kernel, "interpreted_seconds_left", 0.0)
    warm_up()
    assert names(ran) == names(every_kernel())
