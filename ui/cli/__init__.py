"""The command line: arguments, output and exit codes."""

import atexit
import gc
import os

from .process import run_as_process


def main() -> None:
    # Idle BLAS threads and a last garbage collection would add a fifth to a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)
    run_as_process(f"{__name__}.app", "run")
