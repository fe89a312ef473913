"""The command line: arguments, output and exit codes."""

import atexit
import gc
import os

from .process import run_as_process


def main() -> None:
    # Idle BLAS threads, a search for plugins and collecting garbage would each slow a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    run_as_process(f"{__name__}.app", "run")
