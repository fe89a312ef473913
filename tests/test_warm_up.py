"""A kernel that the warm-up misses is compiled while a user waits for a first answer."""

import importlib
from pathlib import Path

import pytest

from emberplan.adapters.kernel import Kernel
from emberplan.warm_up import warm_up

ROOT = Path(__file__).parent.parent
NOT_SOURCE = ("benchmarks", "build", "tests")
# The checker stands alone, so its functions become kernels only when they are called.
OF_THE_CHECKER = {
    "emberplan.certificate.labelling._label_one_turn",
    "emberplan.certificate.network._quickest_ways",
}


def every_kernel():
    for file in ROOT.glob("[!.]*/**/*.py"):
        path = file.relative_to(ROOT).with_suffix("")
        if path.parts[0] not in NOT_SOURCE and "Kernel" in file.read_text(encoding="utf-8"):
            module = importlib.import_module(".".join(("emberplan", *path.parts)))
            yield from (one for one in vars(module).values() if isinstance(one, Kernel))


def names(kernels):
    return {f"{kernel._function.__module__}.{kernel._function.__name__}" for kernel in kernels}


@pytest.mark.slow
def test_warming_up_runs_every_kernel(monkeypatch):
    ran, run = set(), Kernel._run
    monkeypatch.setattr(Kernel, "_run", lambda self, *given: ran.add(self) or run(self, *given))
    monkeypatch.setattr(Kernel, "interpreted_seconds_left", 0.0)
    warm_up()
    assert names(ran) == names(every_kernel()) | OF_THE_CHECKER
